"""How a project's model is trained, where the user does not leave that to the engine."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field

from extraction.types import CLIQUE_KINDS, MAX_STRENGTH, METHODS


def _one_of(names: Sequence[str]) -> AfterValidator:
    def check(name: str) -> str:
        if name not in names:
            raise ValueError(f"choose from {', '.join(names)}")
        return name

    return AfterValidator(check)


def _listed(names: Sequence[str]) -> Any:
    return Field(json_schema_extra={"enum": list(names)})


class Advanced(BaseModel):
    method: Annotated[str, _one_of(METHODS), _listed(METHODS)] = METHODS[0]
    cliques: Annotated[str, _one_of(CLIQUE_KINDS), _listed(CLIQUE_KINDS)] = CLIQUE_KINDS[0]
    strength: float | None = Field(
        default=None, ge=0, le=MAX_STRENGTH, description="The weight λ of agreement; null to have it chosen."
    )
    match_columns: bool = Field(
        default=True, description="Whether the method auto guesses the columns of a source with no example."
    )
    details: bool = Field(
        default=False, description="Whether the columns that a list lacks are read from its linked pages."
    )


def advanced_of(holder: object) -> dict[str, Any]:
    """The settings of a project, a run or a request, by name."""
    return {name: getattr(holder, name) for name in Advanced.model_fields}
