/* Prints a file's version resource as Windows reads it: the two numbers, and then the texts that the arguments name. */
#include <stdio.h>
#include <windows.h>

static void print_number(DWORD high, DWORD low) {
    printf("%u.%u.%u.%u\n", HIWORD(high), LOWORD(high), HIWORD(low), LOWORD(low));
}

int main(int count, char** words) {
    static char resource[1 << 14];
    const VS_FIXEDFILEINFO* numbers = NULL;
    const WORD* language = NULL;
    UINT size = 0;
    if (count < 2 || !GetFileVersionInfoA(words[1], 0, sizeof resource, resource) ||
        !VerQueryValueA(resource, "\\", (void**)&numbers, &size) ||
        !VerQueryValueA(resource, "\\VarFileInfo\\Translation", (void**)&language, &size))
        return 1;
    print_number(numbers->dwFileVersionMS, numbers->dwFileVersionLS);
    print_number(numbers->dwProductVersionMS, numbers->dwProductVersionLS);
    for (int i = 2; i < count; ++i) {
        char key[128];
        const char* text = NULL;
        snprintf(key, sizeof key, "\\StringFileInfo\\%04x%04x\\%s", language[0], language[1], words[i]);
        if (!VerQueryValueA(resource, key, (void**)&text, &size)) return 1;
        puts(text);
    }
    return 0;
}
