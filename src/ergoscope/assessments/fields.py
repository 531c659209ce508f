"""Entries as pydantic models. A model gives its section of the task file, its form and its error messages."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import NoneType
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from ergoscope.data.errors import InputError, unknown_name
from ergoscope.data.quantities import kilograms, metres, seconds


def _typed(parse: Callable[[Any], object]) -> BeforeValidator:
    return BeforeValidator(lambda value: value if value is None else parse(value))


AnyCase = _typed(lambda value: value.strip().lower() if isinstance(value, str) else value)
AsTyped = _typed(lambda value: value.replace(",", ".").rstrip("° ") if isinstance(value, str) else value)
Kilograms = Annotated[float, _typed(kilograms)]
Metres = Annotated[float, _typed(metres)]
Seconds = Annotated[float, BeforeValidator(seconds)]
Number = Annotated[float, AsTyped]
"""It may have a decimal comma or a degree sign."""


def entry_name(typed: object) -> str:
    return str(typed).strip().lower().replace("-", "_").replace(" ", "_")


class Strict(BaseModel):
    """It refuses unknown names, and takes known ones in any letter case."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _any_case(cls, given: Any) -> Any:
        return {entry_name(key): value for key, value in given.items()} if isinstance(given, Mapping) else given


Model = TypeVar("Model", bound=Strict)


def entry(
    label: str,
    example: object,
    help: str = "",
    *,
    default: object = None,
    blank: str = "not entered",
    words: Mapping[str, str] | None = None,
    **limits: Any,
) -> Any:
    """A field. `blank` is what its form says while it is empty, and `words` name its choices.

    `limits` are pydantic's, such as `le=24`. A `default` of `...` makes it required, which only a calculator's may be.
    """
    shown: Any = {"blank": blank, "words": words or {}}
    return Field(default, title=label, examples=[example], description=help, json_schema_extra=shown, **limits)


@dataclass(frozen=True)
class FormField:
    name: str
    label: str
    example: object
    help: str
    kind: Literal["text", "lines", "number", "choice"]
    choices: Mapping[str, str]
    """The words for each value."""
    blank: str
    required: bool


def _leaves(annotation: Any) -> list[Any]:
    """The plain types, or the literal values, that an annotation allows."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return list(arguments)
    inner = arguments[:1] if origin is Annotated else arguments
    return [leaf for one in inner for leaf in _leaves(one) if leaf is not NoneType] if origin else [annotation]


def form_fields(model: type[Strict]) -> list[FormField]:
    fields = []
    for name, info in model.model_fields.items():
        shown: Any = info.json_schema_extra or {}
        leaves, words = _leaves(info.annotation), shown.get("words", {})
        choices = {leaf: leaf for leaf in leaves if isinstance(leaf, str)}
        choices = ({"true": "yes", "false": "no"} if bool in leaves else choices) | words
        example = info.examples[0] if info.examples else None if info.is_required() else info.default
        fields.append(
            FormField(
                name,
                info.title or name.replace("_", " ").capitalize(),
                example,
                info.description or "",
                "choice"
                if choices
                else "number"
                if {int, float} & {*leaves}
                else "lines"
                if name == "notes"
                else "text",
                choices,
                shown.get("blank", "not entered"),
                info.is_required(),
            )
        )
    return fields


def explain(error: ValidationError) -> str:
    """The first fault, with its place."""
    faults = error.errors()
    fault = next((fault for fault in faults if fault["type"] == "extra_forbidden"), faults[0])
    place = " › ".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
    if fault["type"] == "extra_forbidden":
        return f"“{place}” is not a known setting. Check its spelling and the heading above it."
    if fault["type"] == "missing" and len(fault["loc"]) == 1:
        return f"Give {', '.join(str(one['loc'][0]) for one in faults if one['type'] == 'missing')} too."
    message = fault["msg"].removeprefix("Value error, ").rstrip(".")
    found = "" if fault["type"] in ("value_error", "missing") else f", not “{str(fault['input'])[:40]}”"
    return f"{place}{': ' if place else ''}{message}{found}."


def validated(model: type[Model], given: Mapping[str, Any], place: str = "") -> Model:
    """Typed values as a model. Empty ones count as not given."""
    for name in map(entry_name, given):
        if name not in model.model_fields:
            raise InputError(place + unknown_name(name, model.model_fields))
    try:
        return model.model_validate({name: value for name, value in given.items() if value not in (None, "")})
    except ValidationError as error:
        raise InputError(place + explain(error)) from None
