# For a target of another folder.
pawl_add_shaders(show "../my shaders/a.comp" NAME b INCLUDES "../common code" DEFINES Y=7)
