// What each opaque handle holds.
#pragma once

#include <memory>

#include "model/job.hpp"

namespace bitdose::schedule {
class Engine;
class Merge;
class Result;
class Run;
}  // namespace bitdose::schedule

namespace bitdose::api {
class Log;
}  // namespace bitdose::api

struct bitdose_job {
    bitdose::model::Job job;
};

struct bitdose_engine {
    std::shared_ptr<bitdose::schedule::Engine> engine;
    std::shared_ptr<bitdose::api::Log> log;
};

struct bitdose_run {
    std::shared_ptr<bitdose::schedule::Run> run;
};

struct bitdose_result {
    std::shared_ptr<const bitdose::schedule::Result> result;
};

struct bitdose_merge {
    std::shared_ptr<bitdose::schedule::Merge> merge;
};
