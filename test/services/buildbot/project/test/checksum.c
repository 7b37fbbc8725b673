// RUN: %build && %t

int checksum(int);

int main(void) { return checksum(14); }
