#include "clinic/io/job/job_file.hpp"

#include <nlohmann/json.hpp>

#include "clinic/base/absolute_path.hpp"
#include "clinic/io/job/channels_key.hpp"
#include "clinic/io/job/job_of_parts.hpp"
#include "clinic/io/job/phantom_key.hpp"
#include "clinic/io/job/plan_key.hpp"
#include "clinic/io/job/settings_keys.hpp"
#include "clinic/io/job/source_key.hpp"

namespace bitdose::clinic {

Case read_job_patient(const Node& document, const Path& path, const CaseParts& parts, GenericModels generics) {
    if (document.has(objects_key) && !parts.patient && !parts.plan)
        refuse("was made of a program's objects, which no file holds, so only that program can compute it again");
    if (const auto version = document.find("version")) check_version(*version, job_format_version);
    Words known{"$schema", "version", "description", "phantom", "materials", "source", "sources", "channels"};
    known.insert(known.end(), settings_keys().begin(), settings_keys().end());
    if (document.has(objects_key)) known.push_back(objects_key);
    document.allow_only(known);

    Case subject;
    subject.origin.job_path = absolute_path(path);
    subject.origin.job_text = one_line(document.json());
    subject.origin.inputs.folder = subject.origin.job_path.parent_path();
    subject.origin.inputs.generics = generics;
    subject.settings = with_settings_of(document);
    if (const auto source = document.find("source"); source && source->has("plan")) {
        document.forbid({"sources"}, "source");
        read_plan_key(subject, *source, parts.plan);
    }
    const MaterialCatalogue catalogue(document);
    read_phantom_key(subject, document.at("phantom"), catalogue, parts.patient);
    return subject;
}

Case read_job(const Node& document, const Path& path, const CaseParts& parts, GenericModels generics) {
    Case subject = read_job_patient(document, path, parts, generics);
    if (!subject.treatment) read_source_keys(subject, document);
    if (const auto channels = document.find("channels")) subject.channels = with_channels_of(*channels);
    return subject;
}

Json job_of(const Case& subject) {
    const Origin& origin = subject.origin;
    Json job{{"version", job_format_version}};
    if (origin.job_text.empty()) {
        job["phantom"] = phantom_key_of(subject.patient, origin.inputs);
    } else {
        job.update(Node::parse(origin.job_text).json());
    }
    if (subject.treatment && origin.job_text.empty()) job["source"] = plan_key_of(*subject.treatment, origin.inputs);
    if (subject.channels) job["channels"] = channels_key_of(*subject.channels);
    if (!subject.channels && job.contains("channels")) job["channels"] = false;
    Settings as_run = subject.settings;
    as_run.histories = as_run.most_histories();
    job["seed"] = as_run.seed;
    write_settings(job, as_run);
    return job;
}

}  // namespace bitdose::clinic
