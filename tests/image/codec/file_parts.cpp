#include "image/codec/file_parts.hpp"

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include <jpeglib.h>

namespace test {

Picture waves(std::size_t width, std::size_t height) {
    Picture result{width, height, {}};
    for (std::size_t y = 0; y < height; ++y) {
        for (std::size_t x = 0; x < width; ++x) {
            const auto across = static_cast<double>(x);
            const auto down = static_cast<double>(y);
            result.colours.push_back({0.5 + 0.4 * std::sin(across / 31), 0.5 + 0.4 * std::cos(down / 23),
                                      0.5 + 0.4 * std::sin((across + down) / 41), 1});
        }
    }
    return result;
}

std::string jpeg_by_libjpeg(const Picture& source, const JpegCoding& coding) {
    jpeg_error_mgr errors{};
    jpeg_compress_struct jpeg{.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    unsigned char* memory = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&jpeg, &memory, &size);
    const bool has_inks = coding.space >= JpegCoding::cmyk;
    const bool is_gray = coding.space == JpegCoding::gray;
    jpeg.image_width = static_cast<JDIMENSION>(source.width);
    jpeg.image_height = static_cast<JDIMENSION>(source.height);
    jpeg.input_components = has_inks ? 4 : is_gray ? 1 : 3;
    jpeg.in_color_space = has_inks ? JCS_CMYK : is_gray ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&jpeg);
    if (coding.space == JpegCoding::ycck) {
        jpeg_set_colorspace(&jpeg, JCS_YCCK);
    }
    jpeg_set_quality(&jpeg, coding.quality, TRUE);
    for (int component = 0; component < jpeg.num_components; ++component) {
        jpeg.comp_info[component].h_samp_factor = component == 0 ? coding.luma_across : 1;
        jpeg.comp_info[component].v_samp_factor = component == 0 ? coding.luma_down : 1;
        if (coding.shares_tables) {
            jpeg.comp_info[component].dc_tbl_no = jpeg.comp_info[component].ac_tbl_no = 0;
        }
    }
    jpeg.restart_interval = coding.restart_interval;
    jpeg.optimize_coding = coding.optimized ? TRUE : FALSE;
    jpeg.arith_code = coding.arithmetic ? TRUE : FALSE;
    if (coding.progressive) {
        jpeg_simple_progression(&jpeg);
    }
    jpeg_start_compress(&jpeg, TRUE);
    for (std::size_t y = 0; y < source.height; ++y) {
        std::vector<JSAMPLE> row;
        for (const Colour& colour : std::span{source.colours}.subspan(y * source.width, source.width)) {
            for (const double value : std::span{colour}.first(jpeg.input_components)) {
                row.push_back(static_cast<JSAMPLE>(std::lround(value * MAXJSAMPLE)));
            }
        }
        JSAMPROW start = row.data();
        jpeg_write_scanlines(&jpeg, &start, 1);
    }
    jpeg_finish_compress(&jpeg);
    std::string file{memory, memory + size};
    jpeg_destroy_compress(&jpeg);
    std::free(memory);
    return file;
}

}  // namespace test
