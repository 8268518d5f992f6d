#include "clinic/io/job/phantom_file_key.hpp"

#include "clinic/base/text.hpp"
#include "clinic/io/grids/phantom_files.hpp"
#include "clinic/io/mc/media.hpp"

namespace bitdose::clinic {
namespace {

std::string named_file(const Node& key) { return key.key() + ": " + key.text(); }

/// The member of "media" for a name, in any letter case.
std::optional<Node> media_entry(const Node& phantom, std::string_view name) {
    const auto media = phantom.find("media");
    if (!media) return std::nullopt;
    for (const std::string_view key : media->names()) {
        if (lower_case(key) == lower_case(name)) return media->at(key);
    }
    return std::nullopt;
}

void refuse_stray_media(const Node& phantom, const std::vector<std::string>& held) {
    const auto media = phantom.find("media");
    if (!media) return;
    for (const std::string_view key : media->names()) {
        const bool is_held = std::ranges::count(held, lower_case(key), lower_case) > 0;
        // A table of labels may serve many images.
        if (!is_held && !parse_number(key)) {
            media->at(key).refuse("the file has no such medium; {}", suggestion(key, Words(held.begin(), held.end())));
        }
    }
}

StoredPhantom read_named_files(const Node& phantom, const Node& file, Inputs& inputs) {
    std::optional<ImageValues> values;
    if (phantom.has("ct")) {
        phantom.forbid({"values", "labels"}, "ct");
        values = ImageValues::ct_numbers;
    }
    if (phantom.has("labels")) values = ImageValues::densities;
    if (const auto given = phantom.find("values")) {
        values = static_cast<ImageValues>(given->choice({image_values_names.begin(), image_values_names.end()}));
        if (values != ImageValues::densities && phantom.has("labels")) phantom.at("labels").refuse("needs densities");
    }
    const auto record = [&](const Node& key, const std::vector<Path>& others) {
        const Path path = path_of(key.text());
        inputs.add_streamed(key.key(), path);
        for (const Path& other : others) inputs.add_streamed(key.key(), path.parent_path() / other);
    };
    PhantomOnDisk found =
        within(named_file(file), [&] { return read_phantom_file(inputs.folder / path_of(file.text()), values); });
    record(file, found.other_files);
    if (const auto labels = phantom.find("labels")) {
        within(named_file(*labels), [&] {
            const MetaImage image = read_metaimage(inputs.folder / path_of(labels->text()));
            add_label_image(found.phantom, image);
            record(*labels, image.data_files);
        });
    }
    return std::move(found.phantom);
}

struct FileMedium {
    std::optional<Material> material;  ///< none where no voxel has it
    float density_g_cm3 = 0;           ///< 0: the file's
};

std::vector<FileMedium> find_media(const StoredPhantom& stored, const Node& phantom, const Node& file,
                                   const MaterialCatalogue& catalogue) {
    std::vector<FileMedium> media;
    refuse_stray_media(phantom, stored.media);
    std::array<bool, max_stored_media> occurs{};
    for (const std::uint8_t label : stored.labels) occurs[label] = true;
    Words unknown;
    for (const std::string& name : stored.media) {
        const bool is_used = occurs[media.size()];
        FileMedium& medium = media.emplace_back();
        if (const auto entry = media_entry(phantom, name); entry && entry->is_text()) {
            medium.material = catalogue.named(*entry);
        } else if (entry) {
            entry->allow_only({"material", "density_g_cm3"});
            medium.material = catalogue.named(entry->at("material"));
            if (const auto density = entry->find("density_g_cm3"))
                medium.density_g_cm3 = static_cast<float>(density->positive());
        } else if (const Material* material = catalogue.find(name)) {
            medium.material = *material;
        } else if (lower_case(name) == vacuum_medium) {
            medium = {standard_medium("AIR"), vacuum_g_cm3};
        } else {
            medium.material = standard_medium(name);
        }
        if (!is_used) medium.material.reset();
        if (is_used && !medium.material) unknown.emplace_back(name);
    }
    if (unknown.empty()) return media;
    refuse("{}: no material is known for {}; name one for each, as in \"media\": {{\"{}\": \"water\"}}",
           named_file(file), fmt::format("{:.200}", joined(unknown)), unknown.front());
}

void fill_from_labels(Phantom& phantom, const StoredPhantom& stored, const std::vector<FileMedium>& media,
                      const Node& file, Remarks& remarks) {
    std::vector<std::uint8_t> numbers(media.size());
    std::string meanings;
    for (std::size_t i = 0; i < media.size(); ++i) {
        const std::optional<Material>& material = media[i].material;
        if (!material) continue;
        numbers[i] = phantom.number_of(*material);
        if (stored.media[i] == material->name) continue;
        meanings += fmt::format("{}{} is {}", meanings.empty() ? "" : ", ", stored.media[i], material->name);
        if (media[i].density_g_cm3 > 0) meanings += fmt::format(" at {} g/cm3", media[i].density_g_cm3);
    }
    if (!meanings.empty()) remarks.note(file.key() + ": " + meanings);

    phantom.densities_g_cm3.resize(stored.labels.size());
    phantom.material_numbers.resize(stored.labels.size());
    std::size_t unstated = 0;
    for (std::size_t voxel = 0; voxel < stored.labels.size(); ++voxel) {
        const std::uint8_t label = stored.labels[voxel];
        phantom.material_numbers[voxel] = numbers[label];
        float& density_g_cm3 = phantom.densities_g_cm3[voxel];
        if (media[label].density_g_cm3 > 0) density_g_cm3 = media[label].density_g_cm3;
        if (density_g_cm3 > 0) continue;
        density_g_cm3 = static_cast<float>(phantom.materials[numbers[label]].density_g_cm3);
        ++unstated;
    }
    if (unstated == 0 || stored.densities_g_cm3.empty()) return;
    remarks.note(fmt::format("{}: {} voxels of density 0 get their material's own", file.key(), unstated));
}

void raise_to_vacuum(Phantom& phantom, const Node& file, Remarks& remarks) {
    std::size_t raised = 0;
    for (float& density_g_cm3 : phantom.densities_g_cm3) {
        if (density_g_cm3 > 25) refuse("{}: {} g/cm3 is above the limit of 25", named_file(file), density_g_cm3);
        raised += density_g_cm3 < vacuum_g_cm3 ? 1 : 0;
        density_g_cm3 = std::max(density_g_cm3, vacuum_g_cm3);
    }
    if (raised > 0) {
        remarks.note(fmt::format("{}: {} voxels are raised to {} g/cm3", file.key(), raised, vacuum_g_cm3));
    }
}

}  // namespace

bool names_phantom_file(const Node& phantom) {
    return phantom.has("file") || (phantom.has("ct") && is_metaimage_path(path_of(phantom.at("ct").text())));
}

void read_phantom_file_key(Case& subject, const Node& phantom, const MaterialCatalogue& catalogue,
                           const StoredPhantom* given) {
    const Node file = phantom.at(phantom.has("file") ? "file" : "ct");
    if (phantom.has("file")) phantom.forbid({"ct"}, "file");
    const auto forbid = [&](const Words& keys, std::string_view contents) {
        for (const std::string_view key : keys) {
            if (phantom.has(key)) phantom.at(key).refuse("does not go with a file of {}", contents);
        }
    };
    forbid({"series", "structures", "density_g_cm3"}, "voxels");
    const StoredPhantom stored = given != nullptr ? *given : read_named_files(phantom, file, subject.origin.inputs);
    Patient& patient = subject.patient;
    patient.position = stored.patient_position;
    if (!stored.ct_numbers.empty()) {
        forbid({"material", "media"}, "CT numbers");
        patient.ct = std::make_shared<const Ct>(ct_of(stored));
        patient.ct_name = file.key();
        return;
    }
    forbid({"voxels", "voxel_mm", "corner_mm", "edges_mm"}, "media or densities, which is not resampled");
    if (stored.labels.empty()) forbid({"media"}, "densities alone");
    Phantom voxels{.geometry = stored.geometry, .densities_g_cm3 = stored.densities_g_cm3};
    if (!stored.labels.empty()) {
        forbid({"material", "density_curve"}, "media");
        fill_from_labels(voxels, stored, find_media(stored, phantom, file, catalogue), file, subject.remarks);
    } else if (const auto material = phantom.find("material")) {
        phantom.forbid({"density_curve"}, "material");
        voxels.material_numbers.assign(voxel_count(voxels.geometry), voxels.number_of(catalogue.named(*material)));
    } else {
        subject.remarks.note(file.key() + ": holds densities alone, so each voxel is the tissue of its density");
    }
    raise_to_vacuum(voxels, file, subject.remarks);
    patient.geometry = voxels.geometry;
    patient.voxels = std::make_shared<const Phantom>(std::move(voxels));
}

}  // namespace bitdose::clinic
