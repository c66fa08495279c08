// Prints what a program is told when it opens the default device. CTest checks the text.
#include <clkit/core/context.hpp>
#include <clkit/core/error.hpp>

#include <iostream>

int main() try {
    std::cout << clkit::devices().size() << " devices\n";
    std::cout << clkit::Context{}.device().name() << '\n';
} catch (const clkit::Error& error) {
    std::cout << error.what() << '\n';
    return 1;
}
