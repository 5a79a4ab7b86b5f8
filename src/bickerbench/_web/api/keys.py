"""Providers' keys. No route gives one back."""

from dataclasses import dataclass

from fastapi import APIRouter
from pydantic import Field

from bickerbench._features import keys
from bickerbench._web.access import ADMINS
from bickerbench._web.requests import Body
from bickerbench._web.responses import Json

router = APIRouter(tags=["Provider keys"], prefix="/keys", dependencies=[ADMINS])


class Key(Body):
    key: str = Field(max_length=2 * keys.LONGEST_KEY)


@dataclass(frozen=True)
class Tried:
    text: str


@router.get("", response_model=list[keys.ProviderKey])
def list_keys() -> Json:
    """Each provider that takes a key, and whether it has one."""
    return Json(keys.provider_keys())


@router.put("/{provider}", response_model=keys.ProviderKey)
def save_key(provider: str, given: Key) -> Json:
    """Keep it in `.env`, in the server's folder."""
    return Json(keys.save_key(provider, given.key))


@router.post("/{provider}/test", response_model=Tried)
def try_key(provider: str) -> Json:
    """Ask the provider for its list of models, which costs nothing."""
    return Json(Tried(keys.try_key(provider)))


@router.delete("/{provider}", status_code=204)
def remove_key(provider: str) -> None:
    """Take it out of `.env`. Runs that are under way keep theirs."""
    keys.remove_key(provider)
