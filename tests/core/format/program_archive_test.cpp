// Users keep what Program::binary() gave them, so these bytes must always open.
#include "core/format/program_archive.hpp"

#include "support/support.hpp"

#include <array>

namespace {

std::string stored_number(std::size_t value) {
    REQUIRE(value <= UINT8_MAX);
    return static_cast<char>(value) + std::string(7, '\0');
}

std::string stored_text(const std::string& value) {
    return stored_number(value.size()) + value;
}

}  // namespace

TEST_CASE("version 1 of the program archive opens, with every kind of parameter and scalar") {
    using clkit::detail::Parameter;
    using clkit::detail::Scalar;
    using Kind = Parameter::Kind;
    // Each is stored as its index here.
    constexpr std::array kinds{Kind::value, Kind::global,  Kind::constant,    Kind::local,
                               Kind::image, Kind::sampler, Kind::unsupported, Kind::unknown};
    constexpr std::array scalars{Scalar::none, Scalar::i8,  Scalar::i16, Scalar::i32,
                                 Scalar::i64,  Scalar::u8,  Scalar::u16, Scalar::u32,
                                 Scalar::u64,  Scalar::f16, Scalar::f32, Scalar::f64};
    constexpr std::array<std::size_t, scalars.size()> sizes{0, 1, 2, 4, 8, 1, 2, 4, 8, 2, 4, 8};

    // Release 0.1.0 wrote this checksum, so it matches only the bytes that it wrote.
    std::string bytes = "clkitprg" + stored_number(1) + "f76a441cf0ca0ec1a2b361292073b693";
    bytes += stored_text("device") + stored_text("key") + stored_text("-w") + stored_text("log");
    bytes += stored_number(2) + stored_text("kinds") + stored_number(kinds.size());
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
        bytes += stored_text("x") + stored_text("float4") + stored_number(kind) + stored_number(10) +
                 stored_number(4) + stored_number(16) + stored_number(1);
    }
    bytes += stored_text("scalars") + stored_number(scalars.size());
    for (std::size_t scalar = 0; scalar < scalars.size(); ++scalar) {
        bytes += stored_text("y") + stored_text("T") + stored_number(1) + stored_number(scalar) +
                 stored_number(1) + stored_number(sizes[scalar]) + stored_number(0);
    }
    bytes += stored_text("code");

    const clkit::detail::ProgramArchive archive = clkit::detail::unpack(bytes);
    CHECK(std::vector{archive.device, archive.key, archive.flags, archive.log, archive.binary} ==
          std::vector<std::string>{"device", "key", "-w", "log", "code"});
    for (std::size_t index = 0; index < kinds.size(); ++index) {
        const Parameter& parameter = archive.signatures.at(0).parameters.at(index);
        CHECK(parameter.kind == kinds[index]);
        CHECK(parameter.type == clkit::detail::element_type_of<cl_float4>());
        CHECK(parameter.read_only);
    }
    for (std::size_t index = 0; index < scalars.size(); ++index) {
        CHECK(archive.signatures.at(1).parameters.at(index).type ==
              clkit::detail::ElementType{scalars[index], 1, sizes[index]});
    }
    CHECK(archive.signatures[0].parameters[2].declaration() == "constant float4* x");
    CHECK(pack(archive) == bytes);
}
