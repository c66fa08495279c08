// Ends the process while the work of static objects is in flight, in the way that the argument names.
#include <clkit/core/buffer.hpp>
#include <clkit/core/program.hpp>

#include <cstdlib>
#include <string_view>
#include <thread>
#include <vector>

namespace {

class StaticWork {
public:
    StaticWork() = default;
    StaticWork(const StaticWork&) = delete;
    StaticWork& operator=(const StaticWork&) = delete;

    /// Static objects can still use the device at their end.
    ~StaticWork() {
        if (numbers_.read() != std::vector{1.0F, 2.0F, 3.0F}) {
            std::_Exit(EXIT_FAILURE);
        }
    }

    void start() const {
        root_(clkit::Range{numbers_.size()}, numbers_);
        context_.flush();
    }

private:
    clkit::Context context_;
    clkit::Buffer<float> numbers_{context_, std::vector{1.0F, 4.0F, 9.0F}};
    clkit::Kernel root_ = clkit::Program{context_, R"(
        kernel void root(global float* x) { x[get_global_id(0)] = round(sqrt(x[get_global_id(0)])); })"}
                              .kernel("root");
};

void start_work() {
    static const StaticWork work;
    work.start();
}

}  // namespace

int main(int count, char** arguments) {
    const std::string_view way = count > 1 ? arguments[1] : "";
    if (way == "made_by_thread") {
        std::thread{start_work}.join();
    } else if (way == "exit_from_thread") {
        std::thread{[] {
            start_work();
            std::exit(EXIT_SUCCESS);
        }}.join();
    } else {
        start_work();
    }
}
