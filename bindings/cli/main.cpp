#include "commands.hpp"

using namespace bitdose::cli;

int main(int count, char** words) {
    return exit_status_of([&] {
        const std::optional<Arguments> arguments = parse_arguments("bitdose", count, words);
        if (!arguments) return done;
        switch (arguments->command) {
            case Command::run:
                return run_job(*arguments);
            case Command::devices:
                return list_devices(*arguments);
            case Command::selftest:
                return test_devices(*arguments);
            case Command::verify:
                return verify_record(*arguments);
            case Command::merge:
                return merge_parts(*arguments);
        }
        return other_error;
    });
}
