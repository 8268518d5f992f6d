/* A host that loads the engine, uses it and lets go of it at once. The code of oneTBB's threads must stay. */
#include <bitdose/bitdose.h>
#include <windows.h>

#define FIND(library, name) ((__typeof__(&name))(void (*)(void))GetProcAddress(library, #name))

int main(void) {
    const HMODULE library = LoadLibraryW(L"libbitdose.dll");
    bitdose_engine* engine = NULL;
    if (library == NULL || FIND(library, bitdose_engine_create)(&engine, NULL, NULL) != BITDOSE_OK) return 1;
    FIND(library, bitdose_engine_free)(engine);
    FreeLibrary(library);
    return GetModuleHandleW(L"libbitdose.dll") == NULL;
}
