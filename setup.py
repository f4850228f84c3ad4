"""Builds the wheel. Where a C compiler works, mypyc compiles the stages; MEW_COMPILE=0 or 1 insists either way."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py

STAGES = [
    "diagnostics",
    "syntax",
    "symbols",
    "hir",
    "interop",
    "mir",
    "lir",
    "cil",
    "closed",
    "native",
    "flat",
    "x64",
    "llvm",
    "wasm",
]
# These wrap untyped libraries or run once for a cache, so compiling them would gain nothing.
LEFT_AS_PYTHON = ["x64/layouts.py", "llvm/target.py", "wasm/layouts.py", "wasm/target.py", "cil/ecma/layouts.py"]

# Module bodies and the wrappers for calls from Python are two fifths of the C, and not worth cc's time.
RUNS_ONCE = re.compile(r"^(char CPyDef_\w+_top_level__|PyObject \*CPy(Py|Init)_\w+)\(.*\)( \{|\n\{)$", re.MULTILINE)
PRELUDE = """
#ifdef __clang__
#define RUNS_ONCE __attribute__((optnone))
#else
#define RUNS_ONCE __attribute__((optimize("O0")))
#endif

#include <Python.h>
#include <CPy.h>

/* The paths that raise, or that meet a large integer, are most of the code. This moves them out of the way. */
#define RARE(function) __attribute__((cold)) __typeof__(function) function;
RARE(CPy_AddTraceback) RARE(CPy_TypeErrorTraceback) RARE(CPy_AttributeError)
RARE(CPyTagged_IncRef) RARE(CPyTagged_DecRef) RARE(CPyTagged_IsEq_) RARE(CPyTagged_IsLt_) RARE(CPyTagged_Add_)

/* mypyc also puts `acyclic` objects in the trashcan, which writes to a collector's header that they lack. */
#undef CPy_TRASHCAN_BEGIN
#define CPy_TRASHCAN_BEGIN(op, dealloc) Py_TRASHCAN_BEGIN(op, (PyType_IS_GC(Py_TYPE(op)) ? (destructor)dealloc : NULL))
#define _PyTrash_cond(op, dealloc) (Py_TYPE(op)->tp_dealloc == (dealloc))

/* mypyc calls out for every new object, and every use of a list or a base class. These do the usual case in place. */
static inline PyObject *new_object(PyTypeObject *type, size_t size) {
    if (PyType_IS_GC(type) || (size_t)type->tp_basicsize != size) return type->tp_alloc(type, 0);
    PyObject *made = PyObject_Malloc(size);
    return made ? PyObject_Init(memset(made, 0, size), type) : PyErr_NoMemory();
}
#define HAS_ITEM(list, index) likely((size_t)(index) < (size_t)PyList_GET_SIZE(list))
#define UNTAGGED(index) (CPyTagged_CheckShort(index) ? (size_t)(index) >> 1 : SIZE_MAX)
#define ITEM(list, at, keep, otherwise) (HAS_ITEM(list, at) ? keep(PyList_GET_ITEM(list, at)) : (otherwise))
static inline int append_item(PyObject *list, PyObject *item) {
    Py_ssize_t size = PyList_GET_SIZE(list);
    if (size >= ((PyListObject *)list)->allocated) return PyList_Append(list, item);
    PyList_SET_ITEM(list, size, Py_NewRef(item));
    Py_SET_SIZE(list, size + 1);
    return 0;
}
static inline PyObject *pop_item(PyObject *list) { /* It keeps its room, since a stack soon grows again. */
    Py_ssize_t size = PyList_GET_SIZE(list);
    if (size == 0) return CPyList_PopLast(list);
    PyObject *item = PyList_GET_ITEM(list, size - 1);
    Py_SET_SIZE(list, size - 1);
    return item;
}
static inline int is_instance(PyObject *object, PyTypeObject *type) {
    return Py_TYPE(object)->tp_base == type || PyObject_TypeCheck(object, type);
}
#undef PyObject_TypeCheck
#define PyObject_TypeCheck(object, type) is_instance((PyObject *)(object), type)
#ifndef Py_GIL_DISABLED
#define CPyList_GetItem(list, index) ITEM(list, UNTAGGED(index), Py_NewRef, (CPyList_GetItem)(list, index))
#define CPyList_GetItemBorrow(list, index) ITEM(list, UNTAGGED(index), , (CPyList_GetItemBorrow)(list, index))
#define CPyList_GetItemShort CPyList_GetItem
#define CPyList_GetItemShortBorrow CPyList_GetItemBorrow
#define CPyList_GetItemInt64(list, index) ITEM(list, index, Py_NewRef, (CPyList_GetItemInt64)(list, index))
#define CPyList_GetItemInt64Borrow(list, index) ITEM(list, index, , (CPyList_GetItemInt64Borrow)(list, index))
#define CPyList_PopLast pop_item
#define PyList_Append append_item
#endif
"""


def has_c_compiler() -> bool:
    command = os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "probe.c").write_text("#include <Python.h>\n")
        arguments = [*command.split(), "-c", "probe.c", "-I", sysconfig.get_path("include")]
        try:
            return subprocess.run(arguments, cwd=folder, capture_output=True).returncode == 0
        except OSError:
            return False


def extensions() -> list[Extension]:
    choice = os.environ.get("MEW_COMPILE")
    if choice == "0" or {"egg_info", "dist_info", "sdist", "editable_wheel"} & set(sys.argv):
        return []
    if sys.platform == "win32":  # What follows speaks to gcc and clang, and Python there is built with MSVC.
        if choice == "1":
            sys.exit("mewc cannot be compiled on Windows; unset MEW_COMPILE to install it uncompiled.")
        return []
    if choice != "1" and not has_c_compiler():
        print("There is no C compiler with Python's headers, so mewc will run uncompiled.", file=sys.stderr)
        return []
    from mypyc.build import mypycify

    paths = [
        str(path)
        for stage in STAGES
        for path in sorted(Path("mewc", stage).rglob("*.py"))
        if path.name != "__init__.py" and str(path.relative_to("mewc")) not in LEFT_AS_PYTHON
    ]
    # The packages that mewc needs when it runs are not installed while it is built.
    options = ["--follow-imports=silent", "--ignore-missing-imports", "--no-warn-unused-ignores"]
    made = mypycify(options + paths, opt_level="2", debug_level="0", multi_file=True, group_name="mewc.stages")
    library, shims = made[0], made[1:]
    library.include_dirs.append(os.path.join("build", "mewc"))
    # mypyc reaches one attribute through the structs of both a class and its base, which C lets cc take for two.
    flags = ["-fno-strict-aliasing", *(["-fno-plt"] if sys.platform == "linux" else [])]
    library.extra_compile_args = [*library.extra_compile_args, *flags]
    library.sources = merge_by_stage(library.sources)
    return [library, *shims]


def merge_by_stage(sources: list[str]) -> list[str]:
    """One C file for each stage, largest first: cc reads the shared header less often, and inlines across modules."""
    merged = []
    for stage in STAGES:
        parts = [source for source in sources if Path(source).name.startswith(f"__native_mewc___{stage}___")]
        sources = [source for source in sources if source not in parts]
        text = "".join(Path(part).read_text("utf-8") for part in parts)
        text = text.replace("type->tp_alloc(type, 0)", "new_object(type, sizeof *self)")
        path = Path("build", f"stage_{stage}.c")
        path.write_text(PRELUDE + RUNS_ONCE.sub(r"RUNS_ONCE \g<0>", text), "utf-8")
        merged.append(str(path))
    return sorted(merged + sources, key=os.path.getsize, reverse=True)


class BuildStages(build_ext):
    def build_extensions(self) -> None:
        """setuptools would compile the library's files one after another, and each module's shim on its own."""
        library, *shims = self.extensions
        compile_in_turn = self.compiler.compile

        def compile_at_once(sources: list[str], **options: Any) -> list[str]:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                return list(pool.map(lambda source: compile_in_turn([source], **options)[0], sources))

        self.compiler.compile = compile_at_once  # type: ignore[method-assign, assignment]
        self.build_extension(library)
        packages: dict[str, list[Extension]] = {}
        for shim in shims:
            packages.setdefault(shim.name.rpartition(".")[0], []).append(shim)
        for package, group in packages.items():
            self.build_shims(package, group)

    def build_shims(self, package: str, shims: list[Extension]) -> None:
        """A shim only finds its module in the library, so one file serves a whole package under each module's name."""
        texts = [Path(shim.sources[0]).read_text("utf-8") for shim in shims]
        path = Path("build", f"shims_{package}.c")
        path.write_text(re.sub(r".*PyInit___init__\(void\).*", "", "".join(texts)), "utf-8")
        first = shims[0]
        first.sources, first.extra_compile_args = [str(path)], [*first.extra_compile_args, "-O0"]
        self.build_extension(first)
        for shim in shims[1:]:
            shutil.copy(self.get_ext_fullpath(first.name), self.get_ext_fullpath(shim.name))


class BuildWithLibraries(build_py):
    """Puts std/ and runtime/ inside the package."""

    def run(self) -> None:
        package = Path(self.build_lib, "mewc")
        shutil.rmtree(package, ignore_errors=True)  # An earlier build may have left files that are gone now.
        super().run()
        if not self.editable_mode:
            for name in ("std", "runtime"):
                shutil.copytree(name, package / name, ignore=shutil.ignore_patterns(".*"))


setup(ext_modules=extensions(), cmdclass={"build_ext": BuildStages, "build_py": BuildWithLibraries})
