import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitAll
import kotlinx.coroutines.future.await
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.yield
import pawl.*
import java.lang.foreign.ValueLayout.JAVA_INT

class KotlinTest : Suite() {
    private suspend fun repeatFirst(numbers: Buffer): IntArray {
        val ticket = gpu.beginFrame().use { frame ->
            frame.copy { pass -> pass.copyBuffer(numbers, 4, numbers, 0, 4) }
            yield()
            frame.readBuffer(numbers).also { frame.submit() }
        }
        return ticket.future().await().toArray(JAVA_INT)
    }

    fun coroutinesAwaitTickets() = runBlocking(Dispatchers.Default) {
        val results = List(20) { i ->
            async { gpu.createBuffer(BufferDesc().data(intArrayOf(i, -1))).use { repeatFirst(it).toList() } }
        }
        check(results.awaitAll() == List(20) { listOf(it, it) })
        check(gpu.stats().buffers == 0)
    }

    fun aNodesCheckedExceptionArrivesAsItIs() {
        val thrown = java.io.IOException()
        val graph = gpu.createGraph()
        graph.compute(NodeDesc().keep(true)) { throw thrown }
        graph.compile()
        check(runCatching { graph.encode(gpu.beginFrame()) }.exceptionOrNull() === thrown)
    }

    fun errorsAreExceptions() {
        val error = runCatching { gpu.beginFrame().use { frame -> frame.compute { it.draw(3, 1, 0, 0) } } }
        check((error.exceptionOrNull() as PawlException).rule() == "pass.kind")
    }
}
