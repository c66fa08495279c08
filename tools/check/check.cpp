#include "check/check.hpp"

#include "common/options.hpp"

#include <iostream>

namespace clkit::tool {

Status CheckCommand::execute() const {
    const BuildOptions options = compiler.build_options();
    const Context context = open_device(device);
    Status status = Status::success;
    for (const std::string& source : sources) {
        if (const std::optional<Program> program = compile(context, source, options)) {
            std::cout << source << ": ok\n";
            for (const std::string& name : program->kernel_names()) {
                std::cout << "  " << program->kernel(name).declaration() << '\n';
            }
        } else {
            status = Status::failure;
        }
    }
    return status;
}

}  // namespace clkit::tool
