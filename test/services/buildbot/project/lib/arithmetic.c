int add(int a, int b) { return a + b; }

int checksum(int a) { return a % 7; }
