#include "spirv/module.h"

#ifdef __EMSCRIPTEN__

/* The browser checks the shader that it is given, and pawl-shader has checked this one. */
bool spirv_validate(struct spirv_code code, struct spirv_error *error) {
    (void)code;
    (void)error;
    return true;
}

#else

#include <spirv-tools/libspirv.h>
#include <string.h>

/* SPIRV-Tools writes sentences on several lines; an error is one clause. */
static void make_clause(char *text) {
    char *to = text;
    for (const char *from = text; *from; from++) {
        bool blank = (unsigned char)*from <= ' ';
        if (!blank) *to++ = *from;
        else if (to != text && to[-1] != ' ') *to++ = ' ';
    }
    while (to != text && strchr(" .", to[-1])) to--;
    *to = '\0';
}

bool spirv_validate(struct spirv_code code, struct spirv_error *error) {
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_3);
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetUniformBufferStandardLayout(options, true);
    spv_const_binary_t binary = {.code = code.words, .wordCount = code.count};
    spv_diagnostic diagnostic = NULL;
    /* Working out names for the message takes a quarter of the time, so that waits for a failure. */
    spvValidatorOptionsSetFriendlyNames(options, false);
    spv_result_t result = spvValidateWithOptions(context, options, &binary, NULL);
    if (result != SPV_SUCCESS) {
        spvValidatorOptionsSetFriendlyNames(options, true);
        spvValidateWithOptions(context, options, &binary, &diagnostic);
        spirv_fail(error, SPIRV_INVALID, "its SPIR-V is not valid: %s",
                   diagnostic ? diagnostic->error : "no reason given");
        make_clause(error->text);
    }
    spvDiagnosticDestroy(diagnostic);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    return result == SPV_SUCCESS;
}

#endif
