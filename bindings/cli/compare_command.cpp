#include "arguments.hpp"

namespace CLI {
class App;
}

namespace bitdose::cli {

void add_compare_command(CLI::App& /*app*/, Arguments& /*arguments*/) {}

}  // namespace bitdose::cli
