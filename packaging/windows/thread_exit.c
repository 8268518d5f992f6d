/* Destroys a thread's thread_local objects at its end, in place of libstdc++'s function.

   That one calls FreeLibrary, which takes Windows's loader lock, while winpthreads holds its own lock. A host's thread
   that ends at that moment takes the two locks in the other order, and both threads wait for ever. */
#include <pthread.h>
#include <stdlib.h>
#include <windows.h>

typedef struct ThreadObject {
    void (*destroy)(void*);
    void* address;
    struct ThreadObject* earlier;
} ThreadObject;

static pthread_key_t latest_key;

/* The DLL stays until the process ends, since threads that outlive a host's use of it, as oneTBB's do, run its code. */
__attribute__((constructor)) static void stay_loaded(void) {
    HMODULE library = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, (LPCWSTR)&latest_key,
                       &library);
}

static void destroy_objects(void* latest) {
    for (ThreadObject* object = latest; object != NULL;) {
        const ThreadObject ended = *object;
        free(object);
        ended.destroy(ended.address);
        object = ended.earlier;
    }
}

static void create_key(void) { pthread_key_create(&latest_key, destroy_objects); }

int __cxa_thread_atexit(void (*destroy)(void*), void* address, void* library) {
    (void)library;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    ThreadObject* const object = malloc(sizeof *object);
    if (object == NULL) return -1;
    *object = (ThreadObject){destroy, address, pthread_getspecific(latest_key)};
    return pthread_setspecific(latest_key, object);
}
