// A job's "materials", and the built-in ones.
#pragma once

#include <vector>

#include "clinic/formats/json_node.hpp"
#include "clinic/phantom/phantom.hpp"

namespace bitdose::clinic {

class MaterialCatalogue {
public:
    explicit MaterialCatalogue(const Node& job);

    /// The job's own material of that name, else the built-in one.
    [[nodiscard]] const Material& named(const Node& name) const;
    /// The same, in any letter case; null where there is none.
    [[nodiscard]] const Material* find(std::string_view name) const;

private:
    std::vector<Material> materials_;
};

}  // namespace bitdose::clinic
