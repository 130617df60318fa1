"""Bounded caches on an object's methods, shared by threads: one computes a value while the others wait for it."""

import functools
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

from cachetools import LRUCache, cached

Method = TypeVar("Method", bound=Callable[..., Any])


def remember(size: int = 1) -> Callable[[Method], Method]:
    """Keep the last `size` results for each object, for as long as the object lives."""

    def decorate(method: Method) -> Method:
        slot = f"_remembered_{method.__name__}"

        @functools.wraps(method)
        def recall(owner: Any, *args: Any) -> Any:
            if slot not in vars(owner):
                # Keyed without the owner, so that the cache does not keep it alive.
                keyed = cached(LRUCache(size), key=lambda _, *rest: rest, condition=threading.Condition())(method)
                vars(owner).setdefault(slot, keyed)
            return vars(owner)[slot](owner, *args)

        return cast(Method, recall)

    return decorate
