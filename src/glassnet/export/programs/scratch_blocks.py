"""From scripts in the notation of Scratch's forums to the blocks of a project.json.

portable/blocks.txt lists the ordinary blocks. Any other line defines or calls one of "My Blocks",
and any other word is a variable. Users' texts never come this way: they go into lists.
"""

import itertools
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from glassnet.export.programs.assembly import portable

Json = dict[str, Any]

_TOKENS = re.compile(r"\[[^]]*]| [<>] |[()<>]|[^][()<>\s]+")
_NUMBER, _TEXT, _MESSAGE, _VARIABLE = 4, 10, 11, 12  # Scratch's codes for what is in a slot
_WITH_BODY = ("control_if", "control_repeat", "control_repeat_until", "control_forever")
_LINE_HEIGHT, _COMMENT_HEIGHT = 60, 140


class _Phrase(NamedTuple):
    bracket: str  # "(", "<", "[", or "v" for a menu
    words: str  # with %s for each slot, and %v for each menu
    slots: tuple["_Phrase", ...] = ()


def _phrase(tokens: Iterator[str], bracket: str = "(") -> _Phrase:
    words, slots = [], []
    for token in tokens:
        if token in (")", ">"):
            break
        if token[0] == "[":
            is_menu = token.endswith(" v]")
            slots.append(_Phrase("v", token[1:-3]) if is_menu else _Phrase("[", token[1:-1]))
            token = "%v" if is_menu else "%s"
        elif token in ("(", "<"):
            slots.append(_phrase(tokens, token))
            token = "%s"
        words.append(token.strip())
    return _Phrase(bracket, " ".join(words), tuple(slots))


def _parsed(line: str) -> _Phrase:
    return _phrase(iter(_TOKENS.findall(line)))


_KNOWN = {
    _parsed(text).words: (opcode, _parsed(text).slots)
    for opcode, text in (
        line.split(None, 1) for line in portable(__file__, "blocks.txt").splitlines()
    )
}


def id_of(name: str) -> str:
    """Not the name alone, since the editor has a block of its own whose id is "answer"."""
    return f"glassnet {name}"


class Scripts:
    """One sprite's blocks and comments, and the names that they use."""

    def __init__(self, text: str) -> None:
        self.blocks: dict[str, Json] = {}
        self.comments: Json = {}
        self.names: dict[str, set[str]] = {"VARIABLE": set(), "LIST": set(), "BROADCAST": set()}
        self._parameters: list[str] = []
        self._top = 0
        scripts = {}
        for script in text.strip().split("\n\n"):
            rows = script.strip().splitlines()
            about = " ".join(row[3:] for row in rows if row.startswith("//"))
            head, *lines = (_parsed(row) for row in rows if not row.startswith("//"))
            scripts[head.words.removeprefix("define ")] = about, head, lines
        wanted = [words for words in scripts if words in _KNOWN]
        for words in wanted:  # which grows, so that only what is called is defined
            self._script(*scripts[words])
            called = dict.fromkeys(line.words for line in scripts[words][2])
            wanted += [new for new in called if new not in (*_KNOWN, *wanted, "else", "end")]

    def _script(self, about: str, head: _Phrase, lines: list[_Phrase]) -> None:
        self._parameters = [slot.words for slot in head.slots if slot.bracket == "("]
        hat = self._block(head, None) if head.words in _KNOWN else self._definition(head)
        place = {"x": 40, "y": self._top + _COMMENT_HEIGHT + 40}
        self.blocks[hat] |= {"next": self._stack(iter(lines), hat)[0], "topLevel": True} | place
        size = {"width": 640, "height": _COMMENT_HEIGHT - 20, "minimized": False}
        self.comments[f"{hat}c"] = {"blockId": None, "x": 40, "y": self._top, "text": about} | size
        self._top = place["y"] + _LINE_HEIGHT * (len(lines) + 2)

    def _new(self, opcode: str, parent: str | None, **more: Any) -> str:
        key = f"b{len(self.blocks)}"
        links = {"next": None, "parent": parent, "shadow": False, "topLevel": False}
        self.blocks[key] = {"opcode": opcode, "inputs": {}, "fields": {}} | links | more
        return key

    def _definition(self, head: _Phrase) -> str:
        names = self._parameters
        hat = self._new("procedures_definition", None)
        mutation = _mutation(head.words[7:]) | {"argumentnames": json.dumps(names)}
        mutation["argumentdefaults"] = json.dumps([""] * len(names))
        prototype = self._new("procedures_prototype", hat, shadow=True, mutation=mutation)
        self.blocks[hat]["inputs"]["custom_block"] = [1, prototype]
        for key, name in zip(json.loads(mutation["argumentids"]), names, strict=True):
            self.blocks[prototype]["inputs"][key] = [1, self._argument(name, prototype, True)]
        return hat

    def _argument(self, name: str, parent: str, shadow: bool = False) -> str:
        fields = {"VALUE": [name, None]}
        return self._new("argument_reporter_string_number", parent, fields=fields, shadow=shadow)

    def _stack(self, lines: Iterator[_Phrase], parent: str) -> tuple[str | None, str]:
        """Its first block, and the word that ended it."""
        keys = [parent]
        while (line := next(lines, _parsed("end"))).words not in ("end", "else"):
            keys.append(self._block(line, keys[-1]))
            block = self.blocks[keys[-1]]
            if block["opcode"] in _WITH_BODY:
                body, word = self._stack(lines, keys[-1])
                block["inputs"]["SUBSTACK"] = [2, body]
                if word == "else":
                    block["opcode"] = "control_if_else"
                    block["inputs"]["SUBSTACK2"] = [2, self._stack(lines, keys[-1])[0]]
        for before, after in itertools.pairwise(keys[1:]):
            self.blocks[before]["next"] = after
        return keys[1], line.words

    def _block(self, phrase: _Phrase, parent: str | None) -> str:
        if phrase.words in _KNOWN:
            opcode, slots = _KNOWN[phrase.words]
            key = self._new(opcode, parent)
        else:
            key = self._new("procedures_call", parent, mutation=_mutation(phrase.words))
            slots = tuple(_Phrase("[", f"a{i}") for i in range(len(phrase.slots)))
        block = self.blocks[key]
        for slot, given in zip(slots, phrase.slots, strict=True):
            named = self.names.get(slot.words.partition("_")[0])
            if named is not None:
                named.add(given.words)
            if slot.bracket == "v" and slot.words not in ("BROADCAST_INPUT", "CLONE_OPTION"):
                block["fields"][slot.words] = [given.words, id_of(given.words) if named else None]
            else:
                block["inputs"][slot.words] = self._input(slot, given, key)
        return key

    def _input(self, slot: _Phrase, given: _Phrase, parent: str) -> list[Any]:
        """1 is a slot with a typed value, 2 one with a block, and 3 a block over a value."""
        words, code = given.words, _NUMBER if slot.bracket == "(" else _TEXT
        if slot.words == "BROADCAST_INPUT":
            return [1, [_MESSAGE, words, id_of(words)]]
        if slot.words == "CLONE_OPTION":
            fields = {slot.words: [words, None]}
            return [
                1,
                self._new("control_create_clone_of_menu", parent, fields=fields, shadow=True),
            ]
        if slot.bracket == "<":
            return [2, self._block(given, parent)]
        if given.bracket == "[" or re.fullmatch(r"-?\d[\d.e+-]*", words):
            return [1, [code, words]]
        if words in self._parameters:
            return [3, self._argument(words, parent), [code, ""]]
        if words in _KNOWN:
            return [3, self._block(given, parent), [code, ""]]
        self.names["VARIABLE"].add(words)
        return [3, [_VARIABLE, words, id_of(words)], [code, ""]]


def _mutation(words: str) -> Json:
    """With `warp`, it runs without screen refresh. Otherwise each turn of a loop takes a frame."""
    keys = json.dumps([f"a{i}" for i in range(words.count("%s"))])
    tag = {"tagName": "mutation", "children": []}
    return tag | {"proccode": words, "argumentids": keys, "warp": "true"}
