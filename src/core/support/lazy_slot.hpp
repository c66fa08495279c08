// Lets a lower layer own an object whose type only a higher layer knows.
#pragma once

#include <memory>
#include <mutex>

namespace clkit::detail {

class LazySlot {
public:
    /// The first call makes the object. Every call must name the same type.
    template <class T>
    T& get() {
        std::call_once(made_, [this] { object_ = std::make_shared<T>(); });
        return *static_cast<T*>(object_.get());
    }

private:
    std::once_flag made_;
    std::shared_ptr<void> object_;
};

}  // namespace clkit::detail
