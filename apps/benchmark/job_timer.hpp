// Times a job on a warm engine, from the call to the dose, and any matrix, in hand.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "computation.hpp"

namespace bitdose::cli {

inline constexpr float gas_up_to_g_cm3 = 0.1F;

struct Request {
    std::vector<std::string> jobs;
    DeviceChoice choice;
    double seconds = 2;
    int repeats = 3;
    double target_percent = 0;
    double histories = 0;
    bool is_plain = false;
    std::string channels;
};

struct Timing {
    double seconds;
    double processor_s;  ///< of all threads
    bitdose_summary summary;
};

class JobTimer {
public:
    JobTimer(bitdose_engine* engine, const std::string& path, const Request& request);

    Timing once(std::uint64_t histories, double target_percent = 0, std::uint64_t seed = 1);
    Timing best(std::uint64_t histories, double target_percent = 0);

    /// About as many histories as take that long, beyond the time of an empty run.
    std::uint64_t histories_for(double seconds, double empty_s);

    [[nodiscard]] bitdose_job_file* file() const { return file_.get(); }
    [[nodiscard]] bitdose_grid grid() const;

    /// These three are of the last run.
    [[nodiscard]] const std::vector<float>& dose_gy() const { return dose_gy_; }
    [[nodiscard]] std::vector<float> sigma_gy() const;
    /// The columns of the matrix in hand, each times its weight.
    [[nodiscard]] std::vector<float> sum_of_columns() const;

private:
    bitdose_engine* engine_;
    Handle<bitdose_job_file> file_;
    int repeats_;
    Handle<bitdose_result> result_;
    std::vector<float> dose_gy_;
    std::vector<std::int64_t> starts_;
    std::unique_ptr<std::int32_t[]> rows_;
    std::unique_ptr<float[]> entries_gy_;
};

/// That of its folder, for a file named job.json.
std::string name_of_job(const std::string& path);

/// The tables, with a line or a paragraph for each job. docs/methods/performance.md explains their figures.
void print_rates(bitdose_engine* engine, const Request& request);
void print_matrix_costs(bitdose_engine* engine, const Request& request);

}  // namespace bitdose::cli
