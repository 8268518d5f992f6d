#include "arguments.hpp"

namespace CLI {
class App;
}

namespace bitdose::cli {

void add_convert_command(CLI::App& /*app*/, Arguments& /*arguments*/) {}

}  // namespace bitdose::cli
