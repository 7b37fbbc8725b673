import { denoise } from "../../src/log/denoise.js";

test.each([
  ["file '/w/1/llvm/A.h' changed", String.raw`file ‘C:\w\llvm\A.h’ changed`],
  ["cannot open lib/Output/a-1f2e3d.o", "cannot open a-99aa00.obj"],
  ["bad pointer 0x7ffe1234 in pid 12", "bad pointer 0x55aa00112233 in pid 9876"],
  ["at A.cpp:12:3", "at A.cpp(40,1)"],
  ["no answer after 1.5s", "no answer after 20 seconds"],
  ["Cannot select: t12: i8 = ctpop t7", "Cannot select: 0x55aa0011: i8 = ctpop 0x55aa0099"],
  ["IR/./IRTests/3/8", "IR/./IRTests.exe/11/64"],
  ["{anonymous}::Fold", "(anonymous namespace)::Fold"],
  ["unused [-Werror=unused]", "unused [-Werror,-Wunused]"],
  ["from 'size_t' (aka 'unsigned int')", "from 'size_t' (aka 'unsigned long')"],
  ["A &amp;&amp; &quot;b&quot;", 'A && "b"'],
  ["use of %12 in %bb.3", "use of %7 in %bb.10"],
])("reads %j and %j alike", (one, other) => {
  expect(denoise(one)).toBe(denoise(other));
});

test.each([
  ["Cannot select: t1: i8 = ctpop", "Cannot select: t1: i16 = ctpop"],
  ["'A.h' file not found", "'B.h' file not found"],
  ["isInt<16>(Offset)", "isInt<32>(Offset)"],
  ["Size/Align == 0", "Width/Align == 0"],
  ["exception 0xc0000005", "exception 0xc0000374"],
  ["Tests/Map/Grows", "Tests/Map/Shrinks"],
])("keeps %j and %j apart", (one, other) => {
  expect(denoise(one)).not.toBe(denoise(other));
});
