/* Python's values as the arguments of a command, for the generated _commands.c. Each `as_` function gives false after
 * setting an exception. */
#ifndef PAWL_PYTHON_ARGUMENTS_H
#define PAWL_PYTHON_ARGUMENTS_H

#include <Python.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Copying more takes long enough for other threads to use the GIL. */
enum { MANY_BYTES = 64 << 10 };

static inline bool has_count(Py_ssize_t count, Py_ssize_t expected) {
    if (count != expected) PyErr_Format(PyExc_TypeError, "expected %zd arguments, not %zd", expected, count);
    return count == expected;
}

static inline bool as_uint64(PyObject *value, uint64_t *out) {
    PyObject *number = PyNumber_Index(value);
    if (!number) return false;
    *out = PyLong_AsUnsignedLongLong(number);
    Py_DECREF(number);
    return *out != UINT64_MAX || !PyErr_Occurred();
}

#define DEFINE_NARROW(name, lowest, highest)                                            \
    static inline bool as_##name(PyObject *value, name##_t *out) {                      \
        const long long number = PyLong_AsLongLong(value);                              \
        if (number == -1 && PyErr_Occurred()) return false;                             \
        *out = (name##_t)number;                                                        \
        if (number >= (lowest) && number <= (highest)) return true;                     \
        PyErr_Format(PyExc_OverflowError, "%lld does not fit the type " #name, number); \
        return false;                                                                   \
    }
DEFINE_NARROW(int32, INT32_MIN, INT32_MAX)
DEFINE_NARROW(uint8, 0, UINT8_MAX)
DEFINE_NARROW(uint32, 0, UINT32_MAX)

static inline bool as_double(PyObject *value, double *out) {
    *out = PyFloat_AsDouble(value);
    return *out != -1 || !PyErr_Occurred();
}

static inline bool as_bool(PyObject *value, bool *out) {
    const int truth = PyObject_IsTrue(value);
    *out = truth > 0;
    return truth >= 0;
}

/* True if `bytes_of` would surely give such memory as it is: plain numbers other than numpy's defaults, or structs in
 * the machine's byte order that hold no object. The letters are the struct module's. */
static inline bool is_plain(const char *format) {
    if (format[0] == 'T') return !strpbrk(format, ">!O");
    return format[0] && !format[1] && strchr("efbhiBHIL", format[0]);
}

/* The caller releases `out`. */
static inline bool as_bytes(PyObject *value, Py_buffer *out) {
    if (PyObject_GetBuffer(value, out, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) == 0) {
        if (is_plain(out->format)) return true;
        PyBuffer_Release(out);
    }
    PyErr_Clear();
    PyObject *module = PyImport_ImportModule("pawl._convert");
    PyObject *bytes = module ? PyObject_CallMethod(module, "bytes_of", "(O)", value) : NULL;
    const bool has_bytes = bytes && PyObject_GetBuffer(bytes, out, PyBUF_SIMPLE) == 0;
    Py_XDECREF(bytes);
    Py_XDECREF(module);
    return has_bytes;
}

#endif
