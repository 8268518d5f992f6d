#include "computation.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "messages.hpp"

namespace bitdose::cli {
namespace {

Handle<bitdose_result> await(bitdose_run* run, bool shows_progress) {
    const auto show = [&] {
        auto progress = initial(bitdose_progress_init);
        if (shows_progress && bitdose_run_poll(&progress, run, nullptr) == BITDOSE_OK) show_progress(progress);
    };
    Handle<bitdose_result> result;
    run_until_interrupted([&] { result = create(bitdose_run_wait, run); }, [&] { bitdose_run_cancel(run); }, show);
    return result;
}

bool is_same_place(const std::string& one, const std::string& other) {
    namespace fs = std::filesystem;
    return fs::weakly_canonical(fs::absolute(one)) == fs::weakly_canonical(fs::absolute(other));
}

}  // namespace

bool has_ending(const std::string& path, std::string_view ending) {
    const auto is_same = [](unsigned char letter, char lower) { return std::tolower(letter) == lower; };
    return path.size() >= ending.size() &&
           std::ranges::equal(path.substr(path.size() - ending.size()), ending, is_same);
}

void say_log_line(const char* line, void* /*payload*/) { say(std::string("note: ") + line); }

void throw_renamed(const CallFailed& failure, std::string_view field, const std::string& name) {
    const std::string message = failure.renamed(field, name);
    throw message == failure.what() ? failure : CallFailed(failure.status, message);
}

Engine open_engine(const DeviceChoice& choice, bitdose_log_callback log) {
    auto options = initial(bitdose_engine_options_init);
    options.devices = choice.devices.c_str();
    options.cpu_target = choice.cpu_target.empty() ? nullptr : choice.cpu_target.c_str();
    options.threads = choice.threads;
    options.work_group = choice.work_group;
    options.device_memory_mib = choice.device_memory_mib;
    options.host_memory_mib = choice.host_memory_mib;
    options.log = log;
    Engine engine(create(bitdose_engine_create, &options).release(), {choice});
    catch_interrupts();
    return engine;
}

Handle<bitdose_job_file> read_job(const Arguments& arguments) {
    auto file = create(bitdose_job_file_read, arguments.input.c_str());
    for (const SettingFlag& given : arguments.settings) {
        try {
            call(bitdose_job_file_set, file.get(), given.key.c_str(), given.value.c_str());
        } catch (const CallFailed& failure) {
            throw_renamed(failure, given.key, given.flag);
        }
    }
    if (has_ending(arguments.out, ".npz") && std::ranges::count(arguments.settings, "channels", &SettingFlag::key) == 0)
        call(bitdose_job_file_set, file.get(), "channels", "true");
    return file;
}

Computation::Computation(const bitdose_job_file* file, Arguments arguments)
    : file_(file), arguments_(std::move(arguments)) {
    call(bitdose_job_file_run_options, &options_, file);
    options_.part = arguments_.part.value_or(Part{}).number;
    options_.part_count = arguments_.part.value_or(Part{}).count;
    options_.audit_share = arguments_.choice.audit_share;
    options_.use_every_device = arguments_.choice.every_device ? 1 : 0;
    if (arguments_.part && options_.uncertainty_percent > 0) {
        throw CallFailed(BITDOSE_BAD_INPUT, "uncertainty_percent: a run with a target cannot be split into parts");
    }
    if (arguments_.checkpoint.empty()) return;
    const std::string stem = arguments_.out.substr(0, arguments_.out.rfind('.'));
    for (const std::string& output :
         {arguments_.out, stem + ".record.json", arguments_.out + ".record.json", stem + ".sigma.mha"}) {
        if (is_same_place(arguments_.checkpoint, output)) {
            throw CallFailed(BITDOSE_BAD_INPUT,
                             "--checkpoint: must not be the same file as --out, or as one written beside it");
        }
    }
    checkpoint_ = create(bitdose_checkpoint_file_open, arguments_.checkpoint.c_str());
    call(bitdose_checkpoint_file_attach, &options_, checkpoint_.get());
}

Handle<bitdose_result> Computation::run(bool shows_progress) {
    const Engine engine = open_engine(arguments_.choice, say_log_line);
    if (bitdose_job_file_job(file_) == nullptr) {
        options_.progress = [](const bitdose_progress* progress, void* /*payload*/) { show_progress(*progress); };
        return create(bitdose_job_file_run, file_, engine.get(), &options_);
    }
    const Handle<bitdose_run> run = start(engine.get());
    if (checkpoint_) allow_slow_ending();
    try {
        return await(run.get(), shows_progress);
    } catch (const CallFailed& failure) {
        if (!checkpoint_) throw;
        call(bitdose_checkpoint_file_status, checkpoint_.get());
        if (failure.status == BITDOSE_CANCELLED) say("note: the same command resumes from " + arguments_.checkpoint);
        throw;
    }
}

void Computation::remove_checkpoint() {
    if (checkpoint_) call(bitdose_checkpoint_file_remove, checkpoint_.get());
}

Handle<bitdose_run> Computation::start(bitdose_engine* engine) {
    try {
        auto run = create(bitdose_run_start, engine, bitdose_job_file_job(file_), &options_);
        if (options_.resume_bytes != nullptr) say("note: resuming from " + arguments_.checkpoint);
        return run;
    } catch (const CallFailed& failure) {
        throw_renamed(failure, "resume_bytes", arguments_.checkpoint);
    }
}

}  // namespace bitdose::cli
