target_sources(clkit PRIVATE
    bmp.cpp
    decode.cpp
    decode_limits.cpp
    decoded_image.cpp
    device_jpeg/decode_scan.cpp
    device_jpeg/encode_scan.cpp
    device_jpeg/huffman.cpp
    encode.cpp
    exif.cpp
    format_table.cpp
    hdr.cpp
    host_channels.cpp
    image_reader.cpp
    image_writer.cpp
    jpeg_decode.cpp
    jpeg_encode.cpp
    jpeg_segments.cpp
    jpeg_stuffing.cpp
    load_recipe.cpp
    metadata.cpp
    needed_channels.cpp
    packed_image.cpp
    palette.cpp
    pending_save.cpp
    png_chunks.cpp
    png_decode.cpp
    png_encode.cpp
    png_strips.cpp
    pnm.cpp
    save_recipe.cpp
    tga.cpp
    xmp.cpp
)

set(sources_for_AVIF avif.cpp)
set(sources_for_EXR exr/layers.cpp exr/read.cpp exr/write.cpp)
set(sources_for_GIF gif.cpp)
set(sources_for_HEIC heic.cpp)
set(sources_for_JPEG_XL jpeg_xl.cpp)
set(sources_for_STB stb_decode.cpp stb_encode.cpp)
set(sources_for_TIFF tiff/directory.cpp tiff/file.cpp tiff/metadata.cpp tiff/read.cpp tiff/samples.cpp tiff/write.cpp)
set(sources_for_WEBP vp8_quality.cpp webp.cpp)
foreach(format IN LISTS clkit_image_formats)
    target_sources(clkit PRIVATE ${sources_for_${format}})
    target_compile_definitions(clkit PRIVATE CLKIT_HAS_${format})
endforeach()
if(GIF IN_LIST clkit_image_formats)
    target_link_libraries(clkit PRIVATE GIF::GIF)
endif()
if(STB IN_LIST clkit_image_formats)
    target_include_directories(clkit SYSTEM PRIVATE ${CLKIT_STB_INCLUDE_DIR})
else()
    target_sources(clkit PRIVATE stb_left_out.cpp)
endif()

# The macros and static names of libjpeg and stb stay within these files.
set_property(SOURCE jpeg_decode.cpp jpeg_encode.cpp stb_decode.cpp stb_encode.cpp TARGET_DIRECTORY clkit
             PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
