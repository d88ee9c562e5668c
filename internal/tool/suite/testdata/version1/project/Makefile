all:
	$(CC) src/*.c -o tool
