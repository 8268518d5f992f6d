#include "clinic/record/stored_paths.hpp"

#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "clinic/base/text.hpp"
#include "clinic/io/logs/log_files.hpp"

namespace bitdose::clinic {
namespace {

namespace fs = std::filesystem;

bool is_utf8(const Path& name) { return from_encoding("UTF-8", text_of(name)) == text_of(name); }

/// Lists each folder once.
class NameDigests {
public:
    /// A folder's name that could not be found again, as in a folder that may not be listed, stays as it is.
    std::string hidden(Path place, const Path& path, bool hides_folders, bool hides_file = false) {
        Path stored;
        for (const Path& name : path) {
            std::error_code ignored;
            const bool is_private = fs::is_directory(place / name, ignored) ? hides_folders : hides_file;
            const bool is_hidden = !is_utf8(name) || (is_private && name_in(place, digest_of(name)) == name);
            stored /= is_hidden ? digest_of(name) : name;
            place /= name;
        }
        return text_of(stored);
    }

    std::string found(Path place, const Path& stored) {
        Path path;
        for (const Path& piece : stored) {
            const Path name = text_of(piece).starts_with('#') ? name_in(place, piece) : piece;
            path /= name;
            place /= name;
        }
        return text_of(path);
    }

private:
    static Path digest_of(const Path& name) {
        const std::string text = text_of(name);
        const bool keeps_ending = !is_utf8(name) && is_utf8(name.extension());
        return Path('#' + hash_bytes(text.data(), text.size()).substr(0, 8)) +=
               keeps_ending ? name.extension() : Path();
    }

    /// The digest itself where there is none.
    Path name_in(const Path& folder, const Path& digest) {
        const auto [names, is_new] = folders_.try_emplace(folder);
        std::error_code ignored;
        if (is_new) {
            for (const auto& entry : fs::directory_iterator(folder, ignored))
                names->second.emplace(digest_of(entry.path().filename()), entry.path().filename());
        }
        const auto name = names->second.find(digest);
        return name == names->second.end() ? digest : name->second;
    }

    std::map<Path, std::map<Path, Path>> folders_;
};

using Respell = std::function<std::string(const Path&)>;

/// Replaces each path of the job and its inputs by respell(path).
void respell_inputs(Json& record, const Respell& respell) {
    const auto replace = [&](Json& value) {
        if (!value.is_string()) return;
        const Path path = path_of(value.get<std::string>());
        if (const std::string text = respell(path); text != text_of(path)) value = text;
    };
    for (const char* name : {"phantom/ct", "phantom/structures", "phantom/file", "phantom/density_curve",
                             "phantom/density_curve/relative_electron_density", "source/plan", "source/machine"}) {
        const Json::json_pointer key(fmt::format("/job/{}", name));
        if (record.contains(key)) replace(record[key]);
    }
    for (const char* name : {"/job/source/plan", "/job/source/machines", "/job/source/logs"}) {
        const Json::json_pointer key(name);
        if (!record.contains(key) || !record[key].is_structured()) continue;
        for (Json& item : record[key]) replace(item);
    }
    if (const Json::json_pointer sources("/job/sources"); record.contains(sources)) {
        for (Json& source : record[sources]) {
            if (source.contains("machine")) replace(source["machine"]);
        }
    }
    const std::vector<Node> inputs = Node::of(record).at("inputs").items();
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (inputs[i].has("path")) replace(record["inputs"][i]["path"]);
    }
}

void respell_outputs(Json& record, const Respell& respell) {
    if (!record.contains("outputs")) return;
    const std::vector<Node> outputs = Node::of(record).at("outputs").items();
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        const Path path = path_of(outputs[i].at("path").text());
        record["outputs"][i]["path"] = respell(path);
    }
}

/// Notes name files as the job does.
void replace_in_notes(Json& record, const std::string& old_text, const std::string& new_text) {
    for (Json& note : record["notes"]) {
        auto& line = note.get_ref<std::string&>();
        if (const std::size_t at = line.find(old_text); at != std::string::npos)
            line.replace(at, old_text.size(), new_text);
    }
}

}  // namespace

void store_paths(Json& record, const Path& folder, const Path& job_path) {
    const Path here = fs::weakly_canonical(folder);
    const Path job = fs::weakly_canonical(job_path.parent_path()) / job_path.filename();
    const auto route_from = [&](const Path& start) { return job.lexically_proximate(start); };
    NameDigests digests;
    record["job_file"] = {{"relative", digests.hidden(here, route_from(here), true)},
                          {"from_root", digests.hidden(here.root_path(), route_from(here.root_path()), true)}};
    std::set<Path> logs;  // whose names hold the patient's ID
    for (const Json& input : record["inputs"]) {
        if (input.at("key") == logs_input_key) logs.insert(path_of(input.at("path").get<std::string>()));
    }
    respell_inputs(record, [&](const Path& path) {
        std::string stored = digests.hidden(job.parent_path(), path, path.is_absolute(), logs.contains(path));
        if (path.is_absolute()) replace_in_notes(record, text_of(path), stored);
        return stored;
    });
    respell_outputs(record, [&](const Path& path) { return digests.hidden(here, path, false); });
}

Path find_paths(Json& record, const Path& folder) {
    const Node checked = Node::of(record);
    const Node job_file = checked.at("job_file");
    const std::vector<Node> inputs = checked.at("inputs").items();

    const Path here = fs::weakly_canonical(folder);
    NameDigests digests;
    const auto found_from = [&](const Path& start, const Node& stored) {
        return start / path_of(digests.found(start, path_of(stored.text())));
    };
    Path job = found_from(here, job_file.at("relative"));
    const auto is_beside_job = [&](const Node& input) {
        std::error_code ignored;
        return path_of(input.at("path").text()).is_relative() &&
               fs::is_regular_file(found_from(job.parent_path(), input.at("path")), ignored);
    };
    const Node from_root = job_file.at(job_file.has("absolute") ? "absolute" : "from_root");
    if (std::ranges::none_of(inputs, is_beside_job)) job = found_from(here.root_path(), from_root);

    const Path old_job_folder = (here.root_path() / path_of(from_root.text())).parent_path();
    respell_inputs(record, [&](const Path& stored) {
        std::string as_stored = digests.found(job.parent_path(), stored);
        std::error_code ignored;
        if (stored.is_relative() || fs::exists(path_of(as_stored), ignored)) return as_stored;
        // It may have moved along with the job, as a machine file does in a folder that is archived.
        const std::string moved = digests.found(job.parent_path(), stored.lexically_proximate(old_job_folder));
        return fs::exists(job.parent_path() / path_of(moved), ignored) ? moved : as_stored;
    });
    respell_outputs(record, [&](const Path& stored) { return digests.found(here, stored); });
    return job;
}

}  // namespace bitdose::clinic
