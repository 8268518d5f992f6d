// What a terminal and a shell do for the program elsewhere.
#ifdef _WIN32
#include <windows.h>

#include <csignal>
#include <cstdio>

/// Has MinGW's start-up code expand wildcards in arguments, as in "merge *.part".
int _dowildcard = -1;

namespace {

/// Ctrl-Break and the closing of the window stop the program as SIGTERM does. The C library sees to Ctrl-C.
BOOL WINAPI on_console_event(DWORD event) {
    if (event != CTRL_BREAK_EVENT && event != CTRL_CLOSE_EVENT) return FALSE;
    std::raise(SIGTERM);
    if (event == CTRL_CLOSE_EVENT) Sleep(INFINITE);  // Windows ends the process once this returns, or after 5 s
    return TRUE;
}

/// The console shows UTF-8 while the program runs.
const struct Console {
    UINT saved_code_page = GetConsoleOutputCP();
    Console() {
        SetConsoleOutputCP(CP_UTF8);
        SetConsoleCtrlHandler(on_console_event, TRUE);
        std::setvbuf(stderr, nullptr, _IONBF, 0);  // or a log in a file would lag by a buffer
    }
    ~Console() { SetConsoleOutputCP(saved_code_page); }
} console;

}  // namespace
#endif
