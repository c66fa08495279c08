"""The programs that the mock driver has recorded for a card, without those that are the same as another."""
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Program:
    stem: Path
    # Of the flags and of the front end's output, so comments and unused defines do not count.
    digest: str
    files: frozenset
    kernels: frozenset
    # What the compiler has to supply: built-in functions and inline assembly.
    imports: frozenset
    # Those that the host chose for this variant, for messages.
    defines: str


def read_program(stem):
    source = stem.with_suffix(".cl").read_text()
    code = re.sub(r"^(; ModuleID|source_filename|!\d+ = !\{i64 ).*", "", stem.with_suffix(".ll").read_text(), flags=re.M)
    defines = "".join(re.findall(r'^#line \d+ "<defines>"\n((?:#define .*\n)*)', source, re.M))
    return Program(
        stem=stem,
        digest=hashlib.sha256((stem.with_suffix(".flags").read_text() + code).encode()).hexdigest(),
        files=frozenset(re.findall(r'^#line \d+ "(.*)"', source, re.M)),
        kernels=frozenset(re.findall(r"^define .*?@(\w+)\(.*!kernel_arg_addr_space", code, re.M)),
        imports=frozenset(re.findall(r'(?:^declare .*?@| asm (?:sideeffect )?")([^("]+)', code, re.M)),
        defines=", ".join(re.findall(r"^#define (?!CLKIT_)(.*)", defines, re.M)),
    )


def read_programs(records):
    """In the order of their digests, since threads build programs in any order."""
    programs = [read_program(path.with_suffix("")) for path in sorted(records.rglob("*.ll"))]
    return sorted({program.digest: program for program in programs}.values(), key=lambda program: program.digest)
