target_sources(clkit PRIVATE
    bmp.cpp
    decode.cpp
    decoded_image.cpp
    encode.cpp
    exif.cpp
    exr.cpp
    gif.cpp
    hdr.cpp
    jpeg_decode.cpp
    jpeg_encode.cpp
    jpeg_segments.cpp
    metadata.cpp
    packed_image.cpp
    palette.cpp
    pending_save.cpp
    png_chunks.cpp
    png_decode.cpp
    png_encode.cpp
    pnm.cpp
    stb_decode.cpp
    stb_encode.cpp
    tga.cpp
    xmp.cpp
)

# The macros and static names of libjpeg and stb stay within these files.
set_property(SOURCE jpeg_decode.cpp jpeg_encode.cpp stb_decode.cpp stb_encode.cpp TARGET_DIRECTORY clkit
             PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
