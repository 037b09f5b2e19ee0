/* pawl's enums against Vulkan's, which are known here by the names and traits that Vulkan's own headers give them. */
#define VULKAN_HPP_NO_SMART_HANDLE
#include <vulkan/vulkan_format_traits.hpp>
#include <vulkan/vulkan_to_string.hpp>

#include <pawl/pawl.h>

#include <csetjmp>
#include <cstdarg>
#include <set>

extern "C" {
#include "vulkan/device/convert.h"

#include <cmocka.h>
}

/* `names` has those of Vulkan's values, in the order of pawl's. */
template <typename Named, typename Value, size_t count>
static void check(const Value (&table)[count], const char *names) {
    std::string found;
    for (Value value : table) found += (found.empty() ? "" : " ") + vk::to_string(static_cast<Named>(value));
    assert_string_equal(found.c_str(), names);
}

static void state_maps_by_name(void **) {
    check<vk::ImageViewType>(vk_view_types, "2D 2DArray Cube CubeArray 3D");
    check<vk::Filter>(vk_filters, "Linear Nearest");
    check<vk::SamplerMipmapMode>(vk_filters, "Linear Nearest");
    check<vk::SamplerAddressMode>(vk_wraps, "ClampToEdge Repeat MirroredRepeat ClampToBorder");
    check<vk::CompareOp>(vk_compares, "Always Never Less LessOrEqual Equal GreaterOrEqual Greater NotEqual Always");
    check<vk::PrimitiveTopology>(vk_topologies, "TriangleList TriangleStrip LineList LineStrip PointList");
    check<vk::CullModeFlagBits>(vk_culls, "None Back Front");
    check<vk::BlendFactor>(vk_factors, "Zero One SrcColor OneMinusSrcColor SrcAlpha OneMinusSrcAlpha DstColor "
                                       "OneMinusDstColor DstAlpha OneMinusDstAlpha SrcAlphaSaturate ConstantColor "
                                       "OneMinusConstantColor Src1Color OneMinusSrc1Color Src1Alpha OneMinusSrc1Alpha");
    const pawl_blend_op ops[] = {PAWL_BLEND_OP_ADD, PAWL_BLEND_OP_SUBTRACT, PAWL_BLEND_OP_REVERSE_SUBTRACT,
                                 PAWL_BLEND_OP_MIN, PAWL_BLEND_OP_MAX};
    check<vk::BlendOp>(ops, "Add Subtract ReverseSubtract Min Max");
    check<vk::StencilOp>(
        vk_stencil_ops,
        "Keep Zero Replace Invert IncrementAndClamp DecrementAndClamp IncrementAndWrap DecrementAndWrap");
    check<vk::AttachmentLoadOp>(vk_loads, "Clear Load");
    check<vk::AttachmentStoreOp>(vk_stores, "Store DontCare");
    check<vk::IndexType>(vk_index_types, "Uint16 Uint32");
}

static void vertex_formats_map_by_name(void **) {
    VkFormat theirs[PAWL_VERTEX_FORMAT_COUNT];
    for (int i = 0; i < PAWL_VERTEX_FORMAT_COUNT; i++) theirs[i] = vk_vertex_format(static_cast<pawl_vertex_format>(i));
    check<vk::Format>(
        theirs,
        "Undefined R32Sfloat R32G32Sfloat R32G32B32Sfloat R32G32B32A32Sfloat R32Uint R32G32Uint R32G32B32Uint "
        "R32G32B32A32Uint R32Sint R32G32Sint R32G32B32Sint R32G32B32A32Sint R16Sfloat R16G16Sfloat R16G16B16A16Sfloat "
        "R8Unorm R8G8Unorm R8G8B8A8Unorm R8Snorm R8G8Snorm R8G8B8A8Snorm R8Uint R8G8Uint R8G8B8A8Uint R8Sint R8G8Sint "
        "R8G8B8A8Sint R16Unorm R16G16Unorm R16G16B16A16Unorm R16Snorm R16G16Snorm R16G16B16A16Snorm R16Uint R16G16Uint "
        "R16G16B16A16Uint R16Sint R16G16Sint R16G16B16A16Sint B8G8R8A8Unorm A2B10G10R10UnormPack32");
}

/* A colour format's name as pawl would spell it: channels of one width share their number. */
static std::string spell(vk::Format format) {
    std::string name, encoding = vk::componentNumericFormat(format, 0);
    const uint8_t count = vk::componentCount(format);
    for (uint8_t step = 0; step < count; step++) {
        const bool from_high_bits = vk::packed(format) != 0;
        const auto i = static_cast<uint8_t>(from_high_bits ? count - 1 - step : step);
        const auto next = static_cast<uint8_t>(from_high_bits ? i - 1 : i + 1);
        name += vk::componentName(format, i);
        if (step + 1 == count || vk::componentBits(format, next) != vk::componentBits(format, i))
            name += std::to_string(vk::componentBits(format, i));
    }
    return name + "_" + (encoding == "SFLOAT" ? "FLOAT" : encoding);
}

static void check_name(pawl_format ours, vk::Format theirs) {
    const pawl_format_info info = pawl_format_describe(ours);
    const std::string name = info.name;
    if (vk::isCompressed(theirs)) {
        const std::string encoding = vk::componentNumericFormat(theirs, 0);
        assert_string_equal(name.substr(name.rfind('_') + 1).c_str(),
                            encoding == "SFLOAT" ? "FLOAT" : encoding.c_str());
        const std::string family = vk::compatibilityClass(theirs);
        if (name[0] == 'B') assert_int_equal(family.compare(0, 3, name, 0, 3), 0);
        else assert_int_equal(name.compare(0, 3, vk::compressionScheme(theirs), 3), 0);
        if (name.find("RGB8A1") != std::string::npos) assert_int_equal(vk::componentCount(theirs), 4);
    } else if (!info.depth && !info.stencil) {
        assert_string_equal(ours == PAWL_FORMAT_RGB9E5_UFLOAT ? "RGB9_UFLOAT" : info.name, spell(theirs).c_str());
    }
}

static void formats_map_one_to_one(void **) {
    std::set<VkFormat> seen = {VK_FORMAT_UNDEFINED};
    for (int i = PAWL_FORMAT_NONE + 1; i < PAWL_FORMAT_COUNT; i++) {
        const pawl_format_info info = pawl_format_describe(static_cast<pawl_format>(i));
        const auto theirs = static_cast<vk::Format>(vk_format(static_cast<pawl_format>(i)));
        assert_true(seen.insert(static_cast<VkFormat>(theirs)).second);
        assert_int_equal(info.block_width, vk::blockExtent(theirs)[0]);
        assert_int_equal(info.block_height, vk::blockExtent(theirs)[1]);
        assert_int_equal(info.depth, vk::componentName(theirs, 0) == std::string("D"));
        assert_int_equal(info.stencil, vk::componentName(theirs, vk::componentCount(theirs) - 1) == std::string("S"));
        if (!info.depth) assert_int_equal(info.block_size, vk::blockSize(theirs));
        else assert_int_equal(info.block_size ? 8 * info.block_size : 24, vk::componentBits(theirs, 0));
        check_name(static_cast<pawl_format>(i), theirs);
    }
}

int main() {
    const CMUnitTest tests[] = {cmocka_unit_test(state_maps_by_name), cmocka_unit_test(vertex_formats_map_by_name),
                                cmocka_unit_test(formats_map_one_to_one)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
