target_sources(clkit PRIVATE
    code_tables.cpp
    color_encoding.cpp
    conversion.cpp
    filter.cpp
    host_pixels.cpp
    image_buffer.cpp
)
