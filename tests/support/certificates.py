"""A certificate authority of the tests' own, and the certificates that it signs."""

import subprocess
from pathlib import Path
from typing import NamedTuple

from tests.support.processes import find_program


class Certificate(NamedTuple):
    chain: Path
    key: Path


class Authority:
    def __init__(self, folder):
        self._folder = folder
        self.root = self._make("root", "-addext", "keyUsage=keyCertSign,cRLSign")

    def sign(self, name):
        signer = ["-CA", self.root.chain, "-CAkey", self.root.key]
        extensions = [f"subjectAltName=DNS:{name}", "basicConstraints=CA:FALSE"]
        return self._make(name, *signer, *(word for each in extensions for word in ("-addext", each)))

    def _make(self, name, *options):
        made = Certificate(self._folder / f"{name}.pem", self._folder / f"{name}.key")
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", made.key]
        command = [find_program("openssl"), "req", "-x509", "-days", "2", "-subj", f"/CN={name}", *key]
        subprocess.run([*command, "-out", made.chain, *options], check=True, capture_output=True)
        return made
