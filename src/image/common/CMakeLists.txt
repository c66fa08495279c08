target_sources(clkit PRIVATE
    conversion.cpp
    filter.cpp
    host_pixels.cpp
    image_buffer.cpp
)
