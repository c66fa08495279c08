target_sources(clkit PRIVATE
    blur.cpp
    box.cpp
    convolution.cpp
    denoise.cpp
    edges.cpp
    finish.cpp
    gaussian.cpp
    gaussian_weights.cpp
    morphology.cpp
    parameters.cpp
    separable.cpp
    strip.cpp
    window.cpp
)
