{
  "targets": [
    {
      "target_name": "native_vk",
      "sources": [
        "native/adapter.cc",
        "native/addon.cc",
        "native/api.cc",
        "native/commands.cc",
        "native/context.cc",
        "native/device.cc",
        "native/imported_buffer.cc",
        "native/queue.cc",
        "native/resources.cc",
        "native/vma.cc"
      ],
      "include_dirs": ["<!(node -p \"require('node-addon-api').include_dir\")"],
      "defines": [
        "NAPI_VERSION=9",
        "NAPI_CPP_EXCEPTIONS",
        "NODE_ADDON_API_CPP_EXCEPTIONS_ALL",
        "NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS",
        "NDEBUG"
      ],
      "xcode_settings": {
        "CLANG_CXX_LANGUAGE_STANDARD": "gnu++20",
        "GCC_ENABLE_CPP_EXCEPTIONS": "YES",
        "GCC_ENABLE_CPP_RTTI": "YES"
      },
      "msvs_settings": {
        "VCCLCompilerTool": {"AdditionalOptions": ["-std:c++20"], "ExceptionHandling": 1, "RuntimeTypeInfo": "true"}
      },
      "cflags_cc!": ["-fno-exceptions", "-fno-rtti"],
      "cflags_cc": ["-std=gnu++20", "-O2", "-fvisibility=hidden", "-Wno-missing-field-initializers"],
      "conditions": [
        ["OS=='linux'", {"ldflags": ["-s", "-Wl,-z,nodelete"], "libraries": ["-ldl"]}],
        ["OS=='win'", {
          "defines": ["NOMINMAX"],
          "defines!": ["_HAS_EXCEPTIONS=0"],
          "include_dirs": ["<!(node -p \"process.env.VULKAN_SDK.replaceAll(path.sep, '/')\")/include"]
        }]
      ]
    }
  ]
}
