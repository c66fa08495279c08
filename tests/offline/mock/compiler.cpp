#include "compiler.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <map>
#include <sstream>

namespace mock {
namespace {

using Strings = std::vector<std::string>;

/// Both of its output streams go to `log`.
bool run(Strings command, const std::string& log) {
    std::vector<char*> arguments;
    for (std::string& word : command) {
        arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                     S_IRUSR | S_IWUSR);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t child = 0;
    const int error = posix_spawn(&child, arguments.front(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    int status = 0;
    return error == 0 && waitpid(child, &status, 0) == child && status == 0;
}

/// What lies between `before` and the next of the characters `ends`, or nothing.
std::string between(const std::string& line, const std::string& before, const char* ends) {
    const std::size_t found = line.find(before);
    const std::size_t start = found + before.size();
    return found == std::string::npos ? "" : line.substr(start, line.find_first_of(ends, start) - start);
}

/// Of a line such as `!7 = !{i32 1, !"uint*"}`.
Strings operands_of(const std::string& node) {
    Strings operands;
    std::istringstream list{between(node, "!{", "}")};
    for (std::string operand; std::getline(list, operand, ',');) {
        const bool is_text = operand.find('"') != std::string::npos;
        operands.push_back(is_text ? between(operand, "\"", "\"") : between(operand, "i32 ", ","));
    }
    return operands;
}

KernelInfo describe(const std::string& definition, const std::map<std::string, Strings>& nodes) {
    const auto metadata = [&](const std::string& name) {
        const std::string node = between(definition, "!" + name + " ", " ");
        return node.empty() ? Strings{} : nodes.at(node);
    };
    // In the order of Clang's numbers for them, whatever the target.
    constexpr std::array<cl_kernel_arg_address_qualifier, 4> address_spaces{
        CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ADDRESS_CONSTANT,
        CL_KERNEL_ARG_ADDRESS_LOCAL};
    const std::map<std::string, cl_kernel_arg_access_qualifier> accesses{
        {"none", CL_KERNEL_ARG_ACCESS_NONE},
        {"read_only", CL_KERNEL_ARG_ACCESS_READ_ONLY},
        {"write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY},
        {"read_write", CL_KERNEL_ARG_ACCESS_READ_WRITE}};

    KernelInfo kernel{.name = between(definition, "@", "(")};
    const Strings names = metadata("kernel_arg_name");
    for (std::size_t index = 0; index < names.size(); ++index) {
        const bool is_const = metadata("kernel_arg_type_qual").at(index).find("const") != std::string::npos;
        kernel.parameters.push_back(
            {.name = names[index],
             .type = metadata("kernel_arg_type").at(index),
             .address = address_spaces.at(std::stoul(metadata("kernel_arg_addr_space").at(index))),
             .access = accesses.at(metadata("kernel_arg_access_qual").at(index)),
             .qualifiers = is_const ? cl_kernel_arg_type_qualifier{CL_KERNEL_ARG_TYPE_CONST} : 0});
    }
    const Strings required = metadata("reqd_work_group_size");
    for (std::size_t axis = 0; axis < required.size(); ++axis) {
        kernel.required_local.at(axis) = std::stoul(required[axis]);
    }
    return kernel;
}

std::vector<KernelInfo> read_kernels(const std::string& assembly_file) {
    Strings definitions;
    std::map<std::string, Strings> nodes;
    std::ifstream assembly{assembly_file};
    for (std::string line; std::getline(assembly, line);) {
        if (line.starts_with("define ") && line.find("!kernel_arg_addr_space") != std::string::npos) {
            definitions.push_back(line);
        } else if (line.starts_with('!')) {
            nodes[line.substr(0, line.find(' '))] = operands_of(line);
        }
    }
    std::vector<KernelInfo> kernels;
    kernels.reserve(definitions.size());
    for (const std::string& definition : definitions) {
        kernels.push_back(describe(definition, nodes));
    }
    return kernels;
}

}  // namespace

Build compile(const std::string& compiler, const std::string& card, const std::filesystem::path& stem,
              const std::string& source, const std::string& flags) {
    const std::string name = stem.string();
    std::ofstream{name + ".cl"} << source;
    std::ofstream{name + ".flags"} << flags << '\n';
    if (run({compiler, card, name}, name + ".log")) {
        return {.succeeded = true, .kernels = read_kernels(name + ".ll")};
    }
    std::ostringstream log;
    log << compiler << " failed on " << name << ".cl\n" << std::ifstream{name + ".log"}.rdbuf();
    return {.log = log.str()};
}

}  // namespace mock
