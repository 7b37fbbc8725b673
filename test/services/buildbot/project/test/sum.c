// RUN: %build && %t | FileCheck %s
// CHECK: sum=3

int add(int, int);
int printf(const char *, ...);

int main(void) { printf("sum=%d\n", add(1, 2)); }
