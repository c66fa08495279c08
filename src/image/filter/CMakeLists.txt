target_sources(clkit PRIVATE
    blur.cpp
    box.cpp
    convolution.cpp
    denoise.cpp
    edges.cpp
    gaussian_weights.cpp
    morphology.cpp
    separable.cpp
    strip.cpp
    window.cpp
)
