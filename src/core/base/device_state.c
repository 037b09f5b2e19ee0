#include "core/base/device_state.h"

struct loss_text loss_text(const struct device *d) {
    struct loss_text loss = {""};
    text_append(loss.text, sizeof loss.text, "device \"%s\" is lost: %s.", label_or_none(d->label),
                d->lost_message.text);
    return loss;
}

pawl_status explain_loss(const char *call, struct frame *frame, const struct device *d) {
    return FAIL(call, frame, DEVICE_LOST, "%s", loss_text(d).text);
}

pawl_status check_features(const char *call, struct frame *frame, const struct device *d, pawl_features needed,
                           const char *user, const char *label) {
    const pawl_features missing = needed & ~d->adapter.is.features;
    if (!missing) return PAWL_OK;
    const pawl_features first = bit(lowest_bit(missing));
    CHECK(call, frame, !d->portable, DEVICE_FEATURE,
          "%s \"%s\" needs the feature %s, which this portable device lacks.", user, label_or_none(label),
          pawl_feature_name(first));
    CHECK(call, frame, first != PAWL_FEATURE_BUFFER_ADDRESSES, DEVICE_FEATURE,
          "%s \"%s\" needs the feature %s, which a device has only if its `features` ask for it.", user,
          label_or_none(label), pawl_feature_name(first));
    const bool everywhere = d->backend->lacks & first;
    return FAIL(call, frame, DEVICE_FEATURE, "%s \"%s\" needs the feature %s, which the %s \"%s\" lacks.", user,
                label_or_none(label), pawl_feature_name(first), everywhere ? "back end" : "adapter",
                everywhere ? pawl_backend_name(d->backend->id) : d->adapter.is.name);
}
