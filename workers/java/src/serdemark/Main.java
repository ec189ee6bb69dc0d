package serdemark;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;

/** Reads a request from each line of stdin, and answers on stdout. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws IOException {
    System.setOut(System.err);
    var server = new Server();
    try (var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var replies = new FileOutputStream(FileDescriptor.out)) {
      for (String line = requests.readLine(); line != null; line = requests.readLine()) {
        replies.write(server.answer(new Request(line)).toLine());
      }
    }
  }
}
