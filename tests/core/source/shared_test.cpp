// <clkit/shared.h>, as the host's compiler and the device's see it.
#include "shared/mixed.h"

#include "shared_headers.hpp"
#include "support/support.hpp"

#include <cstddef>
#include <string>
#include <vector>

namespace {

clkit::Kernel shared_kernel(const std::string& parameters, const std::string& body) {
    const std::string source = "#include \"mixed.h\"\nkernel void run(" + parameters + ") {\n" + body + "}";
    const std::vector<clkit::EmbeddedFile> files{{"main.cl", source}, shared_headers().front()};
    return clkit::Program::from_embedded(test::context(), files, "main.cl").kernel("run");
}

/// Pairs of an expression of OpenCL C and what the host makes of the same thing.
class LayoutFacts {
public:
    void add(const std::string& expression, std::size_t on_host) {
        expressions_.push_back(expression);
        on_host_.push_back(on_host);
    }

    template <class T>
    void add_type(const std::string& name) {
        struct Padded {
            char before;
            T member;
        };
        add("sizeof(clkit_" + name + ")", sizeof(T));
        add("__alignof__(clkit_" + name + ")", offsetof(Padded, member));
        add("__builtin_types_compatible_p(clkit_" + name + ", " + name + ")", 1);
    }

    void check() const {
        std::string body;
        for (const std::string& expression : expressions_) {
            body += "*x++ = " + expression + ";\n";
        }
        const clkit::Buffer<clkit_uint> x{test::context(), expressions_.size()};
        const clkit::Buffer<Mixed> mixed{test::context(), 1};
        shared_kernel("global uint* x, global struct Mixed* m", body)(clkit::Range{1}, x, mixed);
        const std::vector<clkit_uint> on_device = x.read();
        for (std::size_t index = 0; index < expressions_.size(); ++index) {
            CAPTURE(expressions_[index]);
            CHECK(on_device[index] == on_host_[index]);
        }
    }

private:
    std::vector<std::string> expressions_;
    std::vector<std::size_t> on_host_;
};

}  // namespace

TEST_CASE("shared types and structs have the device's sizes, alignments and offsets") {
    LayoutFacts facts;
#define ADD_TYPE(name) facts.add_type<clkit_##name>(#name);
#define ADD_TYPES(name) \
    ADD_TYPE(name) ADD_TYPE(name##2) ADD_TYPE(name##3) ADD_TYPE(name##4) ADD_TYPE(name##8) ADD_TYPE(name##16)
#define ADD_OFFSET(type, name) \
    facts.add("(global char*)&m->" #name " - (global char*)m", offsetof(Mixed, name));
    ADD_TYPES(char)
    ADD_TYPES(uchar)
    ADD_TYPES(short)
    ADD_TYPES(ushort)
    ADD_TYPES(int)
    ADD_TYPES(uint)
    ADD_TYPES(long)
    ADD_TYPES(ulong)
    ADD_TYPES(float)
    if (test::context().device().features().fp64) {
        ADD_TYPES(double)
    }
    if (test::context().device().features().fp16) {
        ADD_TYPES(half)
    }
    MIXED_MEMBERS(ADD_OFFSET)
    facts.add("sizeof(struct Mixed)", sizeof(Mixed));
    facts.check();
}

TEST_CASE("shared structs and vectors are buffer elements and arguments") {
    const std::vector<Ray> rays{{{1, 2, 3}, 2, {10, 20, 30}}, {.origin = {4, 5, 6}, .length = 3}};
    const clkit::Buffer on_device{test::context(), rays};
    const clkit::Buffer<clkit_float3> ends{test::context(), rays.size()};
    const clkit::Kernel kernel = shared_kernel(
        "global const struct Ray* rays, struct Ray shift, clkit_int8 more, global float3* ends",
        "const struct Ray ray = rays[get_global_id(0)];"
        "ends[get_global_id(0)] = ray.origin + ray.length * ray.direction + shift.direction + more.s6;");
    const clkit::Range range{rays.size()};
    const Ray shift{.direction = {100, 200, 300}};
    clkit_int8 more{};
    more[6] = 1000;
    CHECK(more.s6 == 1000);
    kernel(range, on_device, shift, more, ends);
    const std::vector<clkit_float3> result = ends.read();
    CHECK(result == std::vector<clkit_float3>{{1121, 1242, 1363}, {1104, 1205, 1306}});
    CHECK(result[0].z == result[0][2]);

    test::check_refused([&] { kernel(range, on_device, shift, clkit_float8{}, ends); }, {"int8", "float8"});
    test::check_refused([&] { kernel(range, on_device, shift, more, ends.as<clkit_int3>()); },
                        {"float3", "buffer of int"});
}
