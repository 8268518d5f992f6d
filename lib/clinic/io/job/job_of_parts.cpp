#include "clinic/io/job/job_of_parts.hpp"

#include <nlohmann/json.hpp>

#include "clinic/base/absolute_path.hpp"
#include "clinic/io/json/json_text.hpp"
#include "clinic/io/machine/machine_file.hpp"

namespace bitdose::clinic {
namespace {

constexpr const char* unwritten_job = "(job)";
constexpr const char* object_mark = "(object)";

void refuse_keys_of_part(const Node& document, std::string_view group, const Words& keys, std::string_view part) {
    const std::optional<Node> found = document.find(group);
    for (const std::string_view key : keys) {
        if (found && found->has(key)) found->at(key).refuse("does not go with the case's {}", part);
    }
}

void add_machine_key(Json& job, const Machine& machine) {
    const Json keys = Node::parse(machine_text(machine)).json();
    const Node before = Node::of(job);
    if (const std::optional<Node> list = before.find("sources")) {
        std::size_t index = 0;
        for (const Node& source : list->items()) {
            if (!source.has("machine")) job["sources"][index]["machine"] = keys;
            ++index;
        }
    } else {
        if (!before.has("source")) refuse(R"(the case's machine needs a plan, or the key "source")");
        refuse_keys_of_part(before, "source", {"machine", "machines"}, "machine");
        job["source"]["machine"] = keys;
    }
}

}  // namespace

Path path_of_unwritten_job(const Path& folder) { return absolute_path(folder / unwritten_job); }

std::string name_of_job(const Path& path) { return path.filename() == unwritten_job ? "the job" : text_of(path); }

Node with_keys_for(const CaseParts& parts, const Node& document) {
    if (const std::optional<Node> stray = document.find(objects_key)) stray->refuse("is only for records");
    Json job = document.json();
    if (const std::optional<GivenPatient>& patient = parts.patient) {
        refuse_keys_of_part(document, "phantom", {"ct", "series", "structures", "file", "values", "labels"}, "patient");
        job[std::string(objects_key)].push_back("patient");
        job["phantom"][patient->ct ? "ct" : "file"] = object_mark;
        if (patient->ct && patient->structures) job["phantom"]["structures"] = object_mark;
    }
    if (parts.plan) {
        refuse_keys_of_part(document, "source", {"plan"}, "plan");
        job[std::string(objects_key)].push_back("plan");
        job["source"]["plan"] = object_mark;
    }
    if (parts.machine) add_machine_key(job, *parts.machine);
    return Node::of(std::move(job));
}

Origin origin_of_parts(const CaseParts& parts) {
    Origin origin;
    origin.job_path = path_of_unwritten_job(".");
    origin.inputs.folder = origin.job_path.parent_path();
    origin.job_text = laid_out(with_keys_for(parts, Node::parse("{}")).json(), 0);
    return origin;
}

}  // namespace bitdose::clinic
