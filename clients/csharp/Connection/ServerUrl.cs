using System;

namespace Tickwire
{
    /// <summary>A server's base URL: ws, wss, http or https, with any path prefix and query.</summary>
    internal sealed class ServerUrl
    {
        readonly string prefix;
        readonly string query;

        public ServerUrl(string url)
        {
            // The message leaves the URL itself out, since it may hold secrets.
            if (!Uri.TryCreate(url, UriKind.Absolute, out Uri parsed) || SocketScheme(parsed.Scheme) == null ||
                parsed.UserInfo != "")
                throw new ArgumentException("the server's URL should look like ws://127.0.0.1:8080");
            prefix = $"{SocketScheme(parsed.Scheme)}://{parsed.Authority}{parsed.AbsolutePath.TrimEnd('/')}";
            query = parsed.Query.TrimStart('?');
        }

        /// <summary>The route may have a query of its own.</summary>
        public Uri Of(string route) =>
            new Uri(query == "" ? prefix + route : prefix + route + (route.IndexOf('?') < 0 ? "?" : "&") + query);

        static string SocketScheme(string scheme) =>
            scheme == "ws" || scheme == "http" ? "ws" : scheme == "wss" || scheme == "https" ? "wss" : null;
    }
}
