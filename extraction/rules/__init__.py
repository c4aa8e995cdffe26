"""The rule language, and exact decoding under rules. Importing this loads no numerical library."""

from extraction.rules.kinds import Rule
from extraction.rules.parser import parse_rules
from extraction.rules.scanner import RuleError, quote

__all__ = ["Rule", "RuleError", "parse_rules", "quote"]
