import { decide } from "../../src/decide/decide.js";
import { looseReport, NO_FACTS } from "../../src/decide/explain-text.js";
import { readReport } from "../../src/decide/read-report.js";
import { measured } from "./measured.js";

const edit = (path, removed, added) => ({ path, patch: `@@ -9 +9 @@\n-${removed}\n+${added}` });
const deletion = (path) => ({ path, patch: "@@ -1 +0,0 @@\n-x = 1" });

/** The files of the commits that are blamed, among these and four that have nothing to do with it. */
function blamed(log, ...files) {
  const others = [1, 2, 3, 4].map((index) => edit(`other/part${index}.c`, "i = 1;", "i = 2;"));
  const commits = [...files, ...others].map((file, index) => ({
    ...{ sha: `${index}`.repeat(40), number: null, author: null, url: null, committedAt: null },
    ...{ message: "Update", files: [file], filesComplete: true },
  }));
  const timeline = { commits, source: "given", builds: [] };
  const build = { revision: null, logsComplete: true, timeline };
  const { suspects } = decide({
    ...NO_FACTS,
    reports: [{ ...looseReport(readReport(log)), build }],
  });
  return suspects.flatMap(({ blame, commit }) => (blame === "this-change" ? commit.files : []));
}

const LINKS_TO = `CMake Error at app/CMakeLists.txt:4 (target_link_libraries):
  Target "app" links to:

    geo::core

  but the target was not found.`;

test.each([
  [
    "a misspelt package",
    "ERROR: Could not find a version that satisfies the requirement reqests",
    edit("requirements.txt", "flask", "reqests"),
    edit("notes/setup.py.old", "a", "reqests = 1"),
  ],
  [
    "a misspelt image",
    "ERROR: failed to solve: docker.io/library/debain:12: pull access denied",
    edit("Dockerfile", "FROM debian:12", "FROM debain:12"),
    edit("tools/Dockerfile", "FROM debian:11", "FROM debian:12"),
  ],
  [
    "a renamed target",
    LINKS_TO,
    edit(
      "lib/CMakeLists.txt",
      "add_library(geo::core ALIAS core)",
      "add_library(geo::base ALIAS core)",
    ),
    edit("io/CMakeLists.txt", "add_library(geo::io a.c)", "add_library(geo::io b.c)"),
  ],
  [
    "a renamed library",
    "/usr/bin/ld: cannot find -lshapes: No such file or directory",
    edit("lib/CMakeLists.txt", "add_library(shapes a.c)", "add_library(forms a.c)"),
    edit("io/CMakeLists.txt", "add_library(shapes_io a.c)", "add_library(forms_io a.c)"),
  ],
  [
    "a library that is newly linked",
    "/usr/bin/ld: cannot find -lssl: No such file or directory",
    edit("Makefile", "LIBS = -lm", "LIBS = -lm -lssl"),
    edit("deploy/values.yaml", "ssl: false", "ssl: true"),
  ],
  [
    "an object that a makefile lists without its source",
    "make[2]: *** No rule to make target 'net/port_hw.o', needed by 'net/all.a'.  Stop.",
    edit("net/Makefile", "obj-y = a.o", "obj-y = a.o port_hw.o"),
    edit("usb/Makefile", "obj-y = a.o", "obj-y = a.o usb_port_hw.o"),
  ],
  [
    "a source file that CMake is given too early",
    "CMake Error at cmake/Add.cmake:4 (add_library):\n  Cannot find source file:\n\n    Fold.cpp",
    edit("lib/CMakeLists.txt", "  Cut.cpp", "  Fold.cpp"),
    edit("io/CMakeLists.txt", "  Cut.cpp", "  Folder.cpp"),
  ],
  [
    "a dependency that GN cannot resolve",
    "ERROR Unresolved dependencies.\n//src:core(//build:x64)\n  needs //deps/zip:zip(//build:x64)",
    edit("src/BUILD.gn", "deps = []", 'deps = [ "//deps/zip" ]'),
    edit("io/BUILD.gn", "deps = []", 'deps = [ "//deps/unzip" ]'),
  ],
  [
    "a deleted source file that ninja needs",
    "ninja: error: '../../gpu/cache.cpp', needed by 'obj/a.o', missing and no known rule to make it",
    deletion("gpu/cache.cpp"),
    edit("gpu/cache.cpp", "size = 1;", "size = 2;"),
  ],
  [
    "a removed variable of Meson",
    '../app/meson.build:410:2: ERROR: Unknown variable "libusb_dep".',
    edit("meson.build", "libusb_dep = dependency('libusb')", "usb = dependency('libusb')"),
    edit("io/meson.build", "deps = [zlib_dep]", "deps = [zlib_dep, libudev_dep]"),
  ],
  [
    "a deleted Python module",
    "Traceback (most recent call last):\n  File \"main.py\", line 1, in <module>\nModuleNotFoundError: No module named 'shop.tax'",
    deletion("shop/tax/__init__.py"),
    deletion("office/tax.py"),
  ],
  [
    "a deleted JavaScript module",
    "FAIL test/cart.test.js\n  ● Test suite failed to run\n\n    Cannot find module '../src/tax' from 'test/cart.test.js'",
    deletion("src/tax.js"),
    deletion("examples/src/tax.js"),
  ],
  [
    "a renamed member with a plain name",
    "src/draw.c:3:10: error: no member named 'width' in 'struct Box'",
    edit("src/types.h", "  int width;", "  int w;"),
    edit("src/draw.c", "// Draws it.", "// Draws a box."),
  ],
  [
    "a renamed member of a type that GCC spells out",
    "src/draw.c:3:10: error: 'Box' {aka 'struct _box'} has no member named 'width'",
    edit("src/box.h", "  int width;", "  int w;"),
    edit("src/frame.h", "struct frame *box;", "struct frame *outer;"),
  ],
  [
    "a plain name that a script drops too",
    "src/draw.c:3:10: error: use of undeclared identifier 'margin'",
    edit("src/draw.h", "int margin;", "int gap;"),
    edit("src/draw.py", "margin = 4", "gap = 4"),
  ],
  [
    "a renamed label of a device tree",
    "Error: arch/dts/board.dtsi:21.1-8 Label or path card0 not found\nFATAL ERROR: Syntax error parsing input tree",
    edit("arch/dts/soc.dtsi", "  card0: mmc@1000 {", "  emmc: mmc@1000 {"),
    edit("arch/dts/other.dts", "&card0 {", "&card1 {"),
  ],
  [
    "a macro that Autoconf misses",
    "configure.ac:30: error: possibly undefined macro: AX_CHECK_RING",
    edit("configure.ac", "AC_PROG_CC", "AX_CHECK_RING"),
    edit("src/ring.c", "int possibly;", "int surely;"),
  ],
])("%s is blamed, and its neighbour is not", (_, log, guilty, bystander) => {
  expect(blamed(log, bystander, guilty)).toEqual([guilty]);
  expect(blamed(log, bystander)).toEqual([]);
});

test.each([
  [
    "FAIL a.test.js\n  ● Test suite failed to run\n\n    Cannot find module 'redis' from 'a.test.js'",
    "old/redis.js",
  ],
  [
    "  File \"main.py\", line 1, in <module>\nModuleNotFoundError: No module named 'yaml'",
    "formats/yaml.py",
  ],
])("a missing package is not a deleted file of its name (%#)", (log, path) => {
  expect(blamed(log, deletion(path))).toEqual([]);
});

test.each([
  [
    "a flag with a value",
    "opt: Unknown command line argument '-debug-only=unroll'.  Try: 'opt --help'",
    "+; RUN: opt -debug-only=unroll %s",
  ],
  [
    "a warning that is quoted alone",
    "net/ring.c:12:5: warning: no previous prototype for 'ring_drain' [-Wmissing-prototypes]",
    "+int ring_drain(void) {",
  ],
])("the name in %s is looked for in a patch", (_, log, line) => {
  expect(measured(log, "lib/other.c", line).measures.name).toBeGreaterThan(0);
});

test("a warning that is quoted alone may name its file with no line", () => {
  const log = "docs/net/ring.rst: WARNING: document isn't included in any toctree";
  expect(measured(log, "docs/net/ring.rst", "+Rings").measures.file).toBeGreaterThan(0);
});

describe("a bare file name", () => {
  const [inNet, inDisk] = ["net", "disk"].map((folder) =>
    edit(`lib/${folder}/util.c`, "x = 1;", "x = 1"),
  );
  const make = (verb, folder) => `make[1]: ${verb} directory '/b/lib/${folder}'\n`;
  const error = "util.c:9:6: error: expected ';' after expression";

  test("is in the directory that make has entered", () => {
    const log =
      make("Entering", "disk") + make("Leaving", "disk") + make("Entering", "net") + error;
    expect(blamed(log, inNet, inDisk)).toEqual([inNet]);
    expect(blamed(log, inDisk)).toEqual([]);
  });

  test("may be anywhere after a cd", () => {
    const log = `${make("Entering", "net")}cd ../disk && cc -c util.c\n${error}`;
    expect(blamed(log, inDisk)).toEqual([inDisk]);
  });

  test("may be in either of two that it works in at once", () => {
    const log = make("Entering", "disk") + make("Entering", "net") + error;
    expect(blamed(log, inDisk)).toEqual([inDisk]);
  });
});

test.each([
  "'class EdgeList' has no member named 'indexOf'",
  "no member named 'indexOf' in 'geo::EdgeList'",
  "'indexOf' is not a member of 'EdgeList'",
])("to use the type in %j is no strong signal", (words) => {
  const rulesOf = (line) =>
    measured(`scan/fill.cpp:9:3: error: ${words}`, "test/edges.cpp", line).signals.map(
      ({ rule }) => rule,
    );
  expect(rulesOf("+  EdgeList edges;")).toEqual([]);
  expect(rulesOf("-  int indexOf(int x);")).toEqual(["edits-symbol"]);
});
