// Preloaded under ThreadSanitizer, which cannot see into oneTBB's library. It tells it of the order that oneTBB
// guarantees, and of no more: a task runs after it is spawned, a wait ends after its tasks, and memory is reused after
// it is freed.
#include <dlfcn.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

extern "C" void __tsan_acquire(void* address);  // NOLINT
extern "C" void __tsan_release(void* address);  // NOLINT

namespace tbb::detail::r1 {
namespace {

/// oneTBB's own definition of a function that is defined here.
template <class Function>
Function* original(Function* ours) {
    Dl_info info;
    dladdr(reinterpret_cast<void*>(ours), &info);
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, info.dli_sname));
}

void* acquired(void* address) {
    __tsan_acquire(address);
    return address;
}

class Handover final : public d1::task {
public:
    explicit Handover(d1::task& task) : task_(task) { __tsan_release(this); }
    d1::task* execute(d1::execution_data& data) override { return take().execute(data); }
    d1::task* cancel(d1::execution_data& data) override { return take().cancel(data); }

private:
    d1::task& take() {
        __tsan_acquire(this);
        d1::task& task = task_;
        delete this;
        return task;
    }

    d1::task& task_;
};

/// Tasks release the count of references, which is a wait context's second word.
struct EndOfWait {
    d1::wait_context& context;
    ~EndOfWait() { __tsan_acquire(reinterpret_cast<std::uint64_t*>(&context) + 1); }
};

}  // namespace

void spawn(d1::task& task, d1::task_group_context& group) {
    static const auto next = original<void(d1::task&, d1::task_group_context&)>(spawn);
    next(*new Handover(task), group);
}

void submit(d1::task& task, d1::task_group_context& group, arena* where, std::uintptr_t is_critical) {
    static const auto next = original(submit);
    next(*new Handover(task), group, where, is_critical);
}

void wait(d1::wait_context& context, d1::task_group_context& group) {
    static const auto next = original<void(d1::wait_context&, d1::task_group_context&)>(wait);
    const EndOfWait end{context};
    next(context, group);
}

void execute_and_wait(d1::task& task, d1::task_group_context& group, d1::wait_context& context,
                      d1::task_group_context& waiting) {
    static const auto next = original(execute_and_wait);
    const EndOfWait end{context};
    next(task, group, context, waiting);
}

void* allocate(d1::small_object_pool*& pool, std::size_t bytes) {
    static const auto next = original<void*(d1::small_object_pool*&, std::size_t)>(allocate);
    return acquired(next(pool, bytes));
}

void* allocate(d1::small_object_pool*& pool, std::size_t bytes, const d1::execution_data& data) {
    static const auto next = original<void*(d1::small_object_pool*&, std::size_t, const d1::execution_data&)>(allocate);
    return acquired(next(pool, bytes, data));
}

void deallocate(d1::small_object_pool& pool, void* memory, std::size_t bytes, const d1::execution_data& data) {
    static const auto next =
        original<void(d1::small_object_pool&, void*, std::size_t, const d1::execution_data&)>(deallocate);
    __tsan_release(memory);
    next(pool, memory, bytes, data);
}

void* cache_aligned_allocate(std::size_t bytes) {
    static const auto next = original(cache_aligned_allocate);
    return acquired(next(bytes));
}

void cache_aligned_deallocate(void* memory) {
    static const auto next = original(cache_aligned_deallocate);
    if (memory != nullptr) __tsan_release(memory);
    next(memory);
}

}  // namespace tbb::detail::r1
